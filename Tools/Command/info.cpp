#include <algorithm>
#include <cstdlib>

#include <fmt/ranges.h>

#include "ashlar/base/support/per_axis.hpp"
#include "ashlar/io/files/files.hpp"
#include "ashlar/io/files/value_types.hpp"
#include "ashlar/io/read/reader.hpp"
#include "inspection.hpp"

namespace ashlar::command {
namespace {

std::string centring_text(Centring centring, const Geometry& geometry) {
    if (centring == Centring::cell()) return "cells";
    if (centring.nodal == geometry.active()) return "nodes";
    for (int axis = 0; axis < 3; ++axis)
        if (centring == Centring::face(axis)) return fmt::format("{} faces", "xyz"[axis]);
    return fmt::format("{} edges", centring.nodal.x == 0 ? 'x' : centring.nodal.y == 0 ? 'y' : 'z');
}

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

void describe(const StoredState& state, bool with_settings) {
    const StoredContents& contents = state.contents();
    const StoredLevel& coarsest = contents.levels.front();
    const Geometry& mesh = coarsest.geometry;
    const int dimensions = mesh.dimensions();
    fmt::print("{}: {} of step {}, at t = {}\n", state.path(), contents.format, coarsest.steps, coarsest.time);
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
    for (const StoredComponent& component : contents.components)
        fmt::print("field {}: {} on {}\n", component.name, detail::name_of(component.type),
                   centring_text(component.centring, mesh));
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
    if (with_settings && !contents.build.empty()) fmt::print("\n{}\n\n{}", contents.build, contents.settings);
}

}  // namespace

int info(const Paths& paths, Inputs& options) {
    const bool with_settings = options.get("settings", true, "0: leave out a checkpoint's build and settings");
    options.finish();
    for (const std::string& path : paths) {
        if (&path != &paths.front()) fmt::print("\n");
        describe(StoredState(path), with_settings);
    }
    return EXIT_SUCCESS;
}

int verify(const Paths& paths, Inputs& options) {
    options.finish();
    int status = EXIT_SUCCESS;
    for (const std::string& path : paths) {
        try {
            const StoredState state(path);
            state.verify();
            fmt::print("{}: {}\n", path,
                       state.contents().has_checksums
                           ? "sound: every byte matches its checksum"
                           : "whole and readable; its format has no checksums to test the values by");
        } catch (const Error& error) {
            fmt::print(stderr, "ashlar: error: {}\n", error.what());
            const bool is_damage = dynamic_cast<const UnsupportedFile*>(&error) == nullptr && detail::is_taken(path);
            status = std::max(status, is_damage ? EXIT_FAILURE : exit_trouble);
        }
    }
    return status;
}

}  // namespace ashlar::command
