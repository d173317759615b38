#include <algorithm>
#include <cstdlib>

#include <fmt/ranges.h>

#include "ashlar/base/support/per_axis.hpp"
#include "ashlar/io/files/blocks.hpp"
#include "ashlar/io/files/files.hpp"
#include "ashlar/io/files/value_types.hpp"
#include "ashlar/io/picture/value_range.hpp"
#include "ashlar/io/plot/snapshot_reading.hpp"
#include "ashlar/io/read/reader.hpp"
#include "inspection.hpp"
#include "run_folder.hpp"
#include "stored_fluid.hpp"

namespace ashlar::command {
namespace {

std::string value_text(const NamedValue& value) {
    return std::visit(
        []<class T>(const T& held) {
            if constexpr (std::is_same_v<T, std::vector<double>>)
                return held.size() > 8 ? fmt::format("a list of {}", held.size()) : fmt::format("{}", held);
            else
                return fmt::format("{}", held);
        },
        value);
}

// Over all points of all levels, but for the cells inside a body.
std::string range_text(const StoredState& state, int component) try {
    detail::ValueRange range;
    std::int64_t finite = 0;
    std::int64_t others = 0;
    const Centring centring = state.contents().components[component].centring;
    for (int level = 0; const StoredLevel& stored : state.contents().levels) {
        for (const Box& block : detail::blocks_of(stored.boxes, stored.geometry)) {
            const StoredValues values = state.read(level, component, block);
            const StoredFluid fluid(state, level, block);
            for_each_point(centring.points(block), [&](Index point) {
                if (centring == Centring::cell() && fluid.hides(component, point)) return;
                const double value = values(point).value_or(0);
                range.include(value);
                ++(std::isfinite(value) ? finite : others);
            });
        }
        ++level;
    }
    return (finite > 0 ? fmt::format(", from {:.9g} to {:.9g}", range.least(), range.greatest()) : "") +
           (others > 0 ? ", with values that are not finite" : "");
} catch (const Error&) {
    return ", unreadable; ashlar verify says why";
}

std::string line_about(const StoredState& state) {
    const StoredLevel& coarsest = state.contents().levels.front();
    return fmt::format("{}: {} of step {}, at t = {}", state.path(), state.contents().format, coarsest.steps,
                       coarsest.time);
}

void describe(const StoredState& state, bool with_settings, bool with_ranges) {
    const StoredContents& contents = state.contents();
    const Geometry& mesh = contents.levels.front().geometry;
    const int dimensions = mesh.dimensions();
    fmt::print("{}\n", line_about(state));
    fmt::print("domain: {}D, from {} to {}, periodic {}\n", dimensions, detail::per_axis(mesh.lo(), dimensions),
               detail::per_axis(mesh.hi(), dimensions), detail::per_axis(mesh.periodic(), dimensions));
    if (mesh.coordinates() != Coordinates::cartesian) fmt::print("coordinates: {}\n", name_of(mesh.coordinates()));
    for (int axis = 0; const std::vector<double>& nodes : mesh.spec().nodes) {
        if (!nodes.empty())
            fmt::print("graded along {}: the first cell spans {:.6g}, and the last {:.6g}\n",
                       name_of_axis(mesh.coordinates(), axis), nodes[1] - nodes[0],
                       nodes.back() - nodes[nodes.size() - 2]);
        ++axis;
    }
    for (int number = 0; const StoredLevel& level : contents.levels) {
        std::int64_t cells = 0;
        for (const Box& box : level.boxes) cells += box.size();
        fmt::print("level {}: {} cells in {} boxes, {:.3g}% of {}\n", number++, cells, level.boxes.size(),
                   100 * double(cells) / double(level.geometry.domain().size()),
                   detail::per_axis(level.geometry.domain().extent(), dimensions, " x "));
    }
    for (int number = 0; const StoredComponent& component : contents.components)
        fmt::print("field {}: {} on {}{}\n", component.name, detail::name_of(component.type),
                   detail::name_of_points(component.centring, mesh), with_ranges ? range_text(state, number++) : "");
    for (const StoredSpecies& species : contents.species) {
        if (species.count == detail::Reader::unknown_count) {
            fmt::print("species {}: unreadable; ashlar verify says why\n", species.name);
            continue;
        }
        fmt::print("species {}: {} particles", species.name, species.count);
        for (const AttributeSpec& attribute : species.attributes)
            fmt::print(", {} {}", detail::name_of(attribute.type), attribute.name);
        fmt::print("\n");
    }
    for (const auto& [name, value] : contents.values) fmt::print("value {}: {}\n", name, value_text(value));
    if (with_settings && !contents.build.empty()) fmt::print("\n{}\n", contents.build);
    if (with_settings && !contents.settings.empty()) fmt::print("\n{}", contents.settings);
}

}  // namespace

int info(const Paths& paths, Inputs& options) {
    const bool with_settings =
        options.get("settings", true, "0: leave out the run's settings, and a checkpoint's build");
    const bool with_ranges =
        options.get("ranges", true, "0: leave out the least and greatest values, and so read none");
    options.finish();
    for (const std::string& path : paths) {
        if (&path != &paths.front()) fmt::print("\n");
        std::string last = path;
        if (RunFolder::is_at(path)) {
            for (const auto& entry : RunFolder(path).all())
                fmt::print("{}\n", line_about(StoredState(last = entry.second)));
            fmt::print("\n");
        }
        describe(StoredState(last), with_settings, with_ranges);
    }
    return EXIT_SUCCESS;
}

int verify(const Paths& paths, Inputs& options) {
    options.finish();
    Paths all;
    int status = EXIT_SUCCESS;
    const auto report = [&](const Error& error, bool is_damage) {
        fmt::print(stderr, "ashlar: error: {}\n", error.what());
        status = std::max(status, is_damage ? EXIT_FAILURE : exit_trouble);
    };
    for (const std::string& path : paths) {
        try {
            if (!RunFolder::is_at(path))
                all.push_back(path);
            else
                for (const auto& entry : RunFolder(path).all()) all.push_back(entry.second);
        } catch (const Error& error) {
            report(error, false);
        }
    }
    for (const std::string& path : all) {
        try {
            const StoredState state(path);
            state.verify();
            fmt::print("{}: {}\n", path,
                       state.contents().has_checksums
                           ? "sound: every byte matches its checksum"
                           : "whole and readable; its format has no checksums to test the values by");
        } catch (const Error& error) {
            report(error, dynamic_cast<const UnsupportedFile*>(&error) == nullptr && detail::is_taken(path));
        }
    }
    return status;
}

}  // namespace ashlar::command
