#include <cstdlib>

#include "ashlar/base/support/fail.hpp"
#include "frames.hpp"
#include "inspection.hpp"

namespace ashlar::command {

int radial(const Paths& paths, Inputs& options) {
    constexpr int most_shells = 65536;
    const auto names = options.get_list<std::string>("fields", {}, "components to list, if not all", {1});
    const auto centre =
        options.get_list<double>("centre", {}, "if not the middle, or the origin of a curved mesh", {1, 3});
    const auto radius =
        options.get_list<double>("radius", {}, "of the last shell, if not that of the furthest cell", {1, 1}, above(0));
    const int shells = options.get("shells", 64, "how many, all equally thick", between(1, most_shells));
    options.finish();
    if (!paths[1].ends_with(".csv")) detail::fail("'{}' is to be a table; end its name in .csv", paths[1]);

    write_tables(frames_at(paths[0]), paths[1], names, [&](const StoredState& state, const Names& columns) {
        const Geometry& mesh = state.contents().levels.front().geometry;
        if (!centre.empty() && std::ssize(centre) != mesh.dimensions())
            options.refuse("centre", fmt::format("{} values for a mesh of {} axes; give one per axis", centre.size(),
                                                 mesh.dimensions()));
        // A centre may lie outside the domain, as that of a shell does.
        const auto along = [&](int axis) {
            if (axis < std::ssize(centre)) return centre[axis];
            return mesh.coordinates() == Coordinates::cartesian ? (mesh.lo()[axis] + mesh.hi()[axis]) / 2 : 0;
        };
        return radial_table(state, columns, {along(0), along(1), along(2)},
                            radius.empty() ? std::nullopt : std::optional(radius.front()), shells);
    });
    return EXIT_SUCCESS;
}

}  // namespace ashlar::command
