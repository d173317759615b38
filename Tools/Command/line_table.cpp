#include "line_table.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "ashlar/io/pixel_map.hpp"
#include "ashlar/io/snapshot_reading.hpp"

namespace ashlar::command {
namespace {

// A name from a file stays text: in its column, and in a spreadsheet too.
std::string heading(const std::string& name) {
    const bool is_formula = name.find_first_of("=+-@\t\r") == 0;
    if (!is_formula && name.find_first_of(",\"\r\n") == std::string::npos) return name;
    std::string text = is_formula ? "\"'" : "\"";
    for (const char letter : name) text.append(letter == '"' ? 2 : 1, letter);
    return text + '"';
}

std::vector<Box> segments_on(const StoredLevel& level, int axis, Point through) {
    Box line = level.geometry.domain();
    for (int other = 0; other < level.geometry.dimensions(); ++other) {
        if (other == axis) continue;
        const int cell = detail::cell_at(level.geometry, other, through[other]);
        line = line.with(other, cell, cell);
    }
    std::vector<Box> segments;
    for (const Box& box : level.boxes)
        if (overlap(box, line)) segments.push_back(box & line);
    return segments;
}

}  // namespace

std::string line_table(const StoredState& state, const std::vector<int>& components, int axis, Point through) {
    const std::vector<StoredLevel>& levels = state.contents().levels;
    std::vector<std::pair<double, std::string>> rows;
    for (int level = 0; level < std::ssize(levels); ++level) {
        const Geometry& mesh = levels[level].geometry;
        std::vector<Box> segments = segments_on(levels[level], axis, through);
        if (level + 1 < std::ssize(levels))
            for (const Box& finer : segments_on(levels[level + 1], axis, through))
                detail::subtract(segments, finer.coarsened(detail::ratio_between(mesh, levels[level + 1].geometry)));

        for (const Box& cells : segments) {
            const std::size_t first = rows.size();
            for_each_point(cells, [&](Index cell) {
                const double position = mesh.coordinate(axis, cell[axis]);
                rows.emplace_back(position, fmt::format("{},{}", position, level));
            });
            for (const int component : components) {
                const StoredValues values = state.read(level, component, cells);
                for_each_point(cells, [&](Index cell) {
                    rows[first + cells.ordinal(cell)].second += fmt::format(",{}", values.in_cell(cell).value_or(0));
                });
            }
        }
    }
    std::ranges::sort(rows);

    std::string text = fmt::format("{},level", "xyz"[axis]);
    for (const int component : components) text += ',' + heading(state.contents().components[component].name);
    for (const auto& [position, row] : rows) text += '\n' + row;
    return text + '\n';
}

}  // namespace ashlar::command
