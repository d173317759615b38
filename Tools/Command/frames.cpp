#include "frames.hpp"

#include <numeric>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/names.hpp"
#include "ashlar/base/support/per_axis.hpp"
#include "ashlar/io/files/files.hpp"
#include "run_folder.hpp"

namespace ashlar::command {

std::string Frame::output(const std::string& pattern, const std::string& label) const {
    // Another code's name for a component may hold anything, such as a slash.
    return std::string(pattern).insert(pattern.rfind('.'),
                                       (label.empty() ? "" : '_' + detail::identifier_of(label)) + step);
}

std::vector<Frame> frames_at(const std::string& path) {
    if (!RunFolder::is_at(path)) return {{path}};
    const RunFolder run(path);
    std::vector<Frame> frames;
    for (const auto& [step, source] : run.frames()) frames.push_back({source, fmt::format("_{:06}", step)});
    return frames;
}

void prepare_outputs(const std::vector<Frame>& frames, const std::string& pattern, const Names& labels) {
    for (const Frame& frame : frames)
        for (const std::string& label : labels) detail::require_not_taken(frame.output(pattern, label));
    const std::filesystem::path folder = std::filesystem::path(pattern).parent_path();
    if (!frames.front().step.empty() && !folder.empty()) detail::create_folder(folder);
}

void write_tables(const std::vector<Frame>& frames, const std::string& pattern, const Names& names,
                  const std::function<std::string(const StoredState&, const Names&)>& table) {
    prepare_outputs(frames, pattern);
    for (const Frame& frame : frames) {
        const StoredState state(frame.source);
        Names all;
        for (const StoredComponent& component : state.contents().components) all.push_back(component.name);
        if (all.empty()) detail::fail("'{}' holds no field", state.path());
        detail::write_whole_file(frame.output(pattern), table(state, names.empty() ? all : names));
    }
}

Point point_in(const Geometry& mesh, const std::vector<double>& given, const Inputs& options, const char* key) {
    const int dimensions = mesh.dimensions();
    if (!given.empty() && std::ssize(given) != dimensions)
        options.refuse(key,
                       fmt::format("{} values for a mesh of {} axes; give one per axis", given.size(), dimensions));
    const auto along = [&](int axis) {
        if (axis >= std::ssize(given)) return std::midpoint(mesh.lo()[axis], mesh.hi()[axis]);
        if (given[axis] < mesh.lo()[axis] || given[axis] > mesh.hi()[axis])
            options.refuse(
                key, fmt::format("the point is outside the domain, which runs from {} to {}",
                                 detail::per_axis(mesh.lo(), dimensions), detail::per_axis(mesh.hi(), dimensions)));
        return given[axis];
    };
    return {along(0), along(1), along(2)};
}

}  // namespace ashlar::command
