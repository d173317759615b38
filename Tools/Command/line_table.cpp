#include "line_table.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "ashlar/geometry/ratio.hpp"
#include "ashlar/io/files/csv.hpp"
#include "ashlar/io/picture/pixel_map.hpp"
#include "ashlar/io/plot/snapshot_reading.hpp"

namespace ashlar::command {
namespace {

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
        std::vector<Box> covered;
        if (level + 1 < std::ssize(levels))
            for (const Box& finer : segments_on(levels[level + 1], axis, through))
                covered.push_back(finer.coarsened(ratio_between(mesh, levels[level + 1].geometry)));
        const detail::BoxTree cover(covered);

        for (const Box& segment : segments_on(levels[level], axis, through)) {
            const std::size_t first = rows.size();
            std::vector<Index> cells;
            for_each_point(segment, [&](Index cell) {
                bool is_covered = false;
                cover.for_each_overlap({cell, cell}, [&](int /*number*/, const Box& /*box*/) { is_covered = true; });
                if (is_covered) return;
                const double position = mesh.host_coordinate(axis, cell[axis]);
                rows.emplace_back(position, fmt::format("{},{}", position, level));
                cells.push_back(cell);
            });
            for (const int component : components) {
                const StoredValues values = state.read(level, component, segment);
                for (std::size_t row = first; const Index cell : cells)
                    rows[row++].second += fmt::format(",{}", values.in_cell(cell).value_or(0));
            }
        }
    }
    std::ranges::sort(rows);

    std::string text = fmt::format("{},level", name_of_axis(levels.front().geometry.coordinates(), axis));
    for (const int component : components)
        text += ',' + detail::csv_heading(state.contents().components[component].name);
    for (const auto& [position, row] : rows) text += '\n' + row;
    return text + '\n';
}

}  // namespace ashlar::command
