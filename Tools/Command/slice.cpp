#include <cstdlib>
#include <numeric>

#include "ashlar/base/error.hpp"
#include "ashlar/base/support/per_axis.hpp"
#include "ashlar/io/files/files.hpp"
#include "ashlar/io/image.hpp"
#include "inspection.hpp"
#include "line_table.hpp"

namespace ashlar::command {
namespace {

int read_axis(Inputs& options, const char* key, const std::vector<std::string>& choices, const char* meaning) {
    return options.choose(key, choices, meaning).front() - 'x';
}

Point point_in(const Geometry& mesh, const std::vector<double>& given, const Inputs& options) {
    const int dimensions = mesh.dimensions();
    if (!given.empty() && std::ssize(given) != dimensions)
        options.refuse("through",
                       fmt::format("{} values for a mesh of {} axes; give one per axis", given.size(), dimensions));
    const auto along = [&](int axis) {
        if (axis >= std::ssize(given)) return std::midpoint(mesh.lo()[axis], mesh.hi()[axis]);
        if (given[axis] < mesh.lo()[axis] || given[axis] > mesh.hi()[axis])
            options.refuse("through", fmt::format("the point is outside the domain, which runs from {} to {}",
                                                  detail::per_axis(mesh.lo(), dimensions),
                                                  detail::per_axis(mesh.hi(), dimensions)));
        return given[axis];
    };
    return {along(0), along(1), along(2)};
}

}  // namespace

int slice(const Paths& paths, Inputs& options) {
    const auto names =
        options.get_list<std::string>("fields", {}, "components to show, if not the first (PNG) or all (CSV)", {1});
    const auto through =
        options.get_list<double>("through", {}, "a point on the plane or line, if not the middle", {1, 3});
    const int normal = read_axis(options, "normal", {"z", "x", "y"}, "PNG: in 3D, the axis normal to the plane");
    const auto range =
        options.get_list<double>("range", {}, "PNG: ends of the colour bar, if not those of the data", {2, 2});
    const int pixels = options.get("pixels", ImageOptions{}.pixels, "PNG: along the longer side");
    const int along = read_axis(options, "along", {"x", "y", "z"}, "CSV: the axis of the line");
    options.finish();

    const std::string& output = paths[1];
    const bool is_table = output.ends_with(".csv");
    if (!is_table && !output.ends_with(".png"))
        throw Error(fmt::format("'{}' does not say what to write; end its name in .png or .csv", output));
    for (const char* key : is_table ? std::vector{"normal", "range", "pixels"} : std::vector{"along"})
        if (options.is_set(key)) options.refuse(key, fmt::format("this is for a {} only", is_table ? "PNG" : "CSV"));

    const StoredState state(paths[0]);
    const Geometry& mesh = state.contents().levels.front().geometry;
    const Point point = point_in(mesh, through, options);
    if (is_table) {
        if (along >= mesh.dimensions())
            options.refuse("along", fmt::format("the mesh has only {} axes", mesh.dimensions()));
        std::vector<int> components(names.empty() ? state.contents().components.size() : names.size());
        for (int n = 0; n < std::ssize(components); ++n) components[n] = names.empty() ? n : state.component(names[n]);
        detail::require_not_taken(output);
        detail::write_whole_file(output, line_table(state, components, along, point));
    } else {
        if (names.size() > 1) options.refuse("fields", "a picture shows one component");
        ImageOptions picture{
            .component = names.empty() ? "" : names[0], .axis = normal, .position = point[normal], .pixels = pixels};
        if (!range.empty()) picture.lowest = range[0];
        if (!range.empty()) picture.highest = range[1];
        write_image(output, state, picture);
    }
    return EXIT_SUCCESS;
}

}  // namespace ashlar::command
