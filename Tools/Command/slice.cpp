#include <algorithm>
#include <cstdlib>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/geometry/coordinates.hpp"
#include "ashlar/io/picture/colour_scale.hpp"
#include "ashlar/io/picture/picture_keys.hpp"
#include "frames.hpp"
#include "inspection.hpp"

namespace ashlar::command {
namespace {

// The keys are read before the file, so the names of all kinds of mesh are offered.
std::string read_axis_name(Inputs& options, const char* key, const char* first, const char* meaning) {
    std::vector<std::string> names{first};
    for (const Coordinates kind : {Coordinates::cartesian, Coordinates::cylindrical, Coordinates::spherical})
        for (int axis = 0; axis < 3; ++axis)
            if (const char* name = name_of_axis(kind, axis); std::ranges::find(names, name) == names.end())
                names.emplace_back(name);
    return options.choose(key, names, meaning);
}

int axis_named(const std::string& name, const Geometry& mesh, const Inputs& options, const char* key, int fallback) {
    if (!options.is_set(key)) return fallback;
    const auto own = [&](int axis) { return name_of_axis(mesh.coordinates(), axis); };
    for (int axis = 0; axis < 3; ++axis)
        if (name == own(axis)) return axis;
    options.refuse(key, fmt::format("the axes of this mesh are {}, {} and {}", own(0), own(1), own(2)));
}

void refuse_if_set(const Inputs& options, const std::vector<const char*>& keys, const char* problem) {
    for (const char* key : keys)
        if (options.is_set(key)) options.refuse(key, problem);
}

// So that a colour means the same value throughout a movie.
void fix_colour_range(const std::vector<Frame>& frames, ImageOptions& picture) {
    detail::ValueRange shown;
    for (const Frame& frame : frames)
        shown = detail::values_shown(detail::take_slice(StoredState(frame.source), picture), picture, shown);
    if (const detail::Scale scale = detail::colour_scale(shown, picture); scale.low < scale.high) {
        picture.lowest = scale.low;
        picture.highest = scale.high;
    }
}

void draw_frames(const std::vector<Frame>& frames, const std::string& pattern, const Names& names,
                 const ImageOptions& shared) {
    const Names labels = names.size() > 1 ? names : Names{""};
    prepare_outputs(frames, pattern, labels);
    for (std::size_t n = 0; n < labels.size(); ++n) {
        ImageOptions picture = shared;
        if (!names.empty()) picture.component = names[n];
        if (frames.size() > 1 && !picture.lowest) fix_colour_range(frames, picture);
        for (const Frame& frame : frames)
            write_image(frame.output(pattern, labels[n]), StoredState(frame.source), picture);
    }
}

}  // namespace

int slice(const Paths& paths, Inputs& options) {
    const auto names =
        options.get_list<std::string>("fields", {}, "components to show, if not the first (PNG) or all (CSV)", {1});
    const auto through =
        options.get_list<double>("through", {}, "a point on the plane or line, if not the middle", {1, 3});
    const std::string normal =
        read_axis_name(options, "normal", "z", "in 3D, the axis normal to a picture, if not the third");
    ImageOptions picture;
    detail::read_colouring(options, "", "", picture);
    detail::read_framing(options, "", picture);
    const std::string line_axis = read_axis_name(options, "along", "x", "CSV: the axis of the line, if not the first");
    const auto from = options.get_list<double>("from", {}, "CSV: in place of that, the start of any line", {1, 3});
    const auto to = options.get_list<double>("to", {}, "its end", {1, 3});
    const int points = options.get("points", 257, "its number of rows", between(2, 1e6));
    options.finish();

    const std::string& output = paths[1];
    const bool is_table = output.ends_with(".csv");
    if (!is_table && !output.ends_with(".png"))
        detail::fail("'{}' does not say what to write; end its name in .png or .csv", output);
    if (is_table)
        refuse_if_set(options, {"normal", "range", "scale", "colours", "window", "background", "pixels"},
                      "this is for a PNG only");
    else
        refuse_if_set(options, {"along", "from", "to", "points"}, "this is for a CSV only");
    if (from.empty() || to.empty())
        refuse_if_set(options, {"from", "to", "points"}, "give both ends of the line, as from and to");
    else
        refuse_if_set(options, {"along", "through"}, "from and to set the line already; remove this");

    const std::vector<Frame> frames = frames_at(paths[0]);
    const StoredState first(frames.front().source);
    const Geometry& mesh = first.contents().levels.front().geometry;
    for (const std::string& name : names) static_cast<void>(first.component(name));  // before any file is written
    const Point point = point_in(mesh, through, options, "through");
    if (!is_table) {
        picture.axis = axis_named(normal, mesh, options, "normal", 2);
        picture.position = point[picture.axis];
        draw_frames(frames, output, names, picture);
        return EXIT_SUCCESS;
    }
    const int along = axis_named(line_axis, mesh, options, "along", 0);
    if (along >= mesh.dimensions())
        options.refuse("along", fmt::format("the mesh has only {} axes", mesh.dimensions()));
    write_tables(frames, output, names, [&](const StoredState& state, const Names& columns) {
        const Geometry& own = state.contents().levels.front().geometry;
        return from.empty() ? axis_table(state, columns, along, point_in(own, through, options, "through"))
                            : line_table(state, columns, point_in(own, from, options, "from"),
                                         point_in(own, to, options, "to"), points);
    });
    return EXIT_SUCCESS;
}

}  // namespace ashlar::command
