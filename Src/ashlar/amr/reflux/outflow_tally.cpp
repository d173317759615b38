#include "ashlar/amr/reflux/outflow_tally.hpp"

#include "ashlar/amr/reflux/wall_crossing.hpp"
#include "ashlar/base/numerics/exact_sum.hpp"

namespace ashlar::detail::inline amr {

void OutflowTally::add(const Hierarchy& hierarchy, int level, int first, int count, const RecordOn& record) {
    const Geometry& geometry = hierarchy[level].geometry;
    if (geometry.periodic() == geometry.active()) return;
    const WallSheets& walls = WallSheets::of(hierarchy, level);
    Buffer<double> crossing(hierarchy.runtime(), walls.storage, count, "outflow");
    crossing.array.set_to_zero();
    record({walls.tiles, walls.interfaces.data(), crossing.views, false, 1});
    if (!uncollected_) uncollected_.emplace(hierarchy.runtime(), int(totals_.size()), ExactSum::word_count);
    walls.add_outflow(geometry, crossing.views.read_only(), *uncollected_, first);
}

void OutflowTally::collect() {
    if (!uncollected_) return;
    for (std::size_t component = 0; const double sum : uncollected_->sums()) totals_[component++] += sum;
    discard();
}

}  // namespace ashlar::detail::inline amr
