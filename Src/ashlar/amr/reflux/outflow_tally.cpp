#include "ashlar/amr/reflux/outflow_tally.hpp"

#include <utility>

#include "ashlar/amr/reflux/wall_crossing.hpp"
#include "ashlar/base/numerics/exact_sum.hpp"

namespace ashlar::detail::inline amr {

void OutflowTally::add(const Hierarchy& hierarchy, int level, int first, int count, const RecordOn& record) {
    const Geometry& geometry = hierarchy[level].geometry;
    if (geometry.periodic() == geometry.active()) return;
    const WallSheets& walls = WallSheets::of(hierarchy, level);

    // The sheets change only with the regions, so the sums are rounded at the same points on any layout.
    const std::tuple key(level, first, count);
    auto found = crossings_.find(key);
    if (found != crossings_.end() && found->second.walls != &walls) {
        add_up(found->second, first);
        crossings_.erase(std::exchange(found, crossings_.end()));
    }
    if (found == crossings_.end()) {
        const int above = std::min(level + 1, hierarchy.level_count() - 1);
        found = crossings_
                    .emplace(key, Crossing{{hierarchy[level].layout, hierarchy[above].layout},
                                           &walls,
                                           {hierarchy.runtime(), walls.storage, count, "outflow"}})
                    .first;
        found->second.amounts.array.set_to_zero();
    }
    record({&walls.tiles, walls.interfaces.data(), found->second.amounts.views, false, 1});
}

void OutflowTally::add_up(const Crossing& crossing, int first) {
    const Layout& layout = crossing.layouts.front();
    if (!uncollected_) uncollected_.emplace(layout.runtime(), int(totals_.size()), ExactSum::word_count);
    crossing.walls->add_outflow(layout.geometry(), crossing.amounts.views.read_only(), *uncollected_, first);
}

void OutflowTally::collect() {
    for (const auto& [key, crossing] : crossings_) add_up(crossing, std::get<1>(key));
    if (!uncollected_) return;
    for (std::size_t component = 0; const double sum : uncollected_->sums()) totals_[component++] += sum;
    discard();
}

void OutflowTally::discard() {
    crossings_.clear();
    uncollected_.reset();
}

}  // namespace ashlar::detail::inline amr
