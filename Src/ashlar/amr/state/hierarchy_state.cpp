#include "ashlar/amr/state/hierarchy_state.hpp"

#include "ashlar/base/support/fail.hpp"
#include "ashlar/mesh/exchange/ghost_fill.hpp"

namespace ashlar::detail::inline amr {

void describe_to_fields(const Level& level) {
    level.layout.set_level(level.number);
    level.layout.clock() = {level.old_time, level.time};
}

void HierarchyState::require_one_time(int first, int last, const char* action) const {
    for (int level = first + 1; level <= last; ++level)
        if (levels[level].time != levels[first].time)
            fail("cannot {}: level {} is at time {} and level {} at {}; step the finer one up to the coarser", action,
                 first, levels[first].time, level, levels[level].time);
}

void HierarchyState::fill_ghosts(const Level& level, bool for_step) const {
    const LaunchBatch batch(runtime.device());
    std::vector<GhostFill> fills;
    for (Follower* follower : followers) follower->add_ghost_fills(level, for_step, fills);
    fill_together(fills);
}

void HierarchyState::cut(const Layout& layout) const {
    if (cutter && !layout.has_body()) layout.set_cut_table(cutter->cut(layout));
}

void HierarchyState::add_level(const Layout& layout, double time, double old_time, std::int64_t steps) {
    cut(layout);
    Level& level = levels.emplace_back(Level{int(levels.size()), layout, layout.geometry(), time, old_time, steps});
    level.latest_stamp = stamps.next(level, levels.front());
    describe_to_fields(level);
}

bool HierarchyState::install(int base, const std::vector<Layout>& layouts, const Hierarchy::Initialiser& changed) {
    for (; std::ssize(levels) > base + 1 + std::ssize(layouts); levels.pop_back())
        for (Follower* follower : followers) follower->remove_finest_level();
    bool any_changed = false;
    for (std::size_t number = base + 1; const Layout& layout : layouts) {
        const bool is_new = number == levels.size();
        if (is_new) add_level(layout, levels.back().time, levels.back().time, levels.back().steps);
        Level& level = levels[number++];
        if (!is_new && level.layout == layout) continue;
        cut(layout);
        level.layout = layout;
        describe_to_fields(level);
        records[level].steps_on_boxes = 0;
        records[level].measured_costs.drop_time();
        changed(level);
        any_changed = true;
    }
    for (Follower* follower : followers) follower->finish_regrid(std::max(base, 0));
    return any_changed;
}

bool HierarchyState::remake(int base, const std::vector<Layout>& layouts) {
    return install(base, layouts, [&](const Level& level) {
        for (Follower* follower : followers) follower->remake_level(level);
    });
}

std::vector<TileCost> HierarchyState::costs(int level, const Tiling& tiling) {
    const Communicator& ranks = runtime.ranks();
    std::vector<TileCost> found;
    if (ranks.size() == 1 || level >= std::ssize(levels)) return found;
    for (const Follower* follower : followers) follower->add_costs(levels[level], tiling, found);
    std::int64_t anywhere[] = {is_timed ? 1 : 0, std::ssize(found)};
    ranks.sum(anywhere);
    const auto [timed_ranks, costs_found] = anywhere;
    if (timed_ranks > 0) records[level].measured_costs.apply(levels[level].layout, tiling, found);
    has_had_costs = has_had_costs || timed_ranks > 0 || costs_found > 0;
    return found;
}

}  // namespace ashlar::detail::inline amr
