#include "finest_cells.hpp"

#include <algorithm>
#include <cmath>

#include "ashlar/geometry/axes/extent.hpp"
#include "ashlar/geometry/ratio.hpp"
#include "ashlar/io/files/blocks.hpp"
#include "stored_fluid.hpp"

namespace ashlar::command {

CellVolumes::CellVolumes(const Geometry& mesh, const Box& cells) : first_(cells.lo) {
    const Point even_widths = mesh.flattened().spacing();
    for (int axis = 0; axis < 3; ++axis)
        for (int index = cells.lo[axis]; index <= cells.hi[axis]; ++index) {
            const auto node = [&](int at) { return mesh.host_coordinate(axis, at, Centring::node()); };
            const detail::Extent extent =
                axis >= mesh.dimensions()
                    ? detail::Extent::of_inactive(mesh.coordinates(), axis)
                    : detail::Extent{mesh.host_coordinate(axis, index),
                                     mesh.is_graded(axis) ? node(index + 1) - node(index) : even_widths[axis]};
            factors_[axis].push_back(extent.volume(mesh.coordinates(), axis));
        }
}

FinestCells::FinestCells(const StoredState& state) : state_(state) {
    for (const StoredLevel& level : state.contents().levels) trees_.emplace_back(level.boxes);
}

std::vector<bool> FinestCells::covered_within(int level, const Box& block) const {
    std::vector<bool> is_covered(block.size());
    if (level + 1 == level_count()) return is_covered;
    const Index ratio = ratio_between(mesh(level), mesh(level + 1));
    trees_[level + 1].for_each_overlap(block.refined(ratio), [&](int /*number*/, const Box& finer) {
        for_each_point(finer.coarsened(ratio) & block, [&](Index cell) { is_covered[block.ordinal(cell)] = true; });
    });
    return is_covered;
}

void FinestCells::for_each(int level, const Box& cells, int component, const Visit& visit) const {
    std::vector<Box> parts;
    trees_[level].for_each_overlap(cells, [&](int /*number*/, const Box& box) { parts.push_back(box & cells); });
    for (const Box& block : detail::blocks_of(parts, mesh(level))) {
        const std::vector<bool> is_covered = covered_within(level, block);
        if (std::ranges::count(is_covered, false) == 0) continue;
        const StoredValues values = state_.read(level, component, block);
        const CellVolumes volumes(mesh(level), block);
        const StoredFluid fluid(state_, level, block);
        for_each_point(block, [&](Index cell) {
            if (is_covered[block.ordinal(cell)]) return;
            visit(cell, fluid.hides(component, cell) ? NAN : values.in_cell(cell).value_or(0),
                  volumes(cell) * fluid.fraction(cell));
        });
    }
}

}  // namespace ashlar::command
