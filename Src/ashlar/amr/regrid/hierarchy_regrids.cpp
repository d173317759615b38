// The members of Hierarchy that make or change its levels.

#include <functional>

#include "ashlar/amr/balance/load.hpp"
#include "ashlar/amr/state/hierarchy_state.hpp"
#include "ashlar/amr/tags.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/mesh/kernel/in_body.hpp"
#include "ashlar/mesh/kernel/stale_ghosts.hpp"

namespace ashlar {

namespace {

using detail::HierarchyState;

// An imbalance is taken to last as long again as the boxes have, and at least this many steps.
constexpr std::int64_t least_steps_ahead = 10;

std::unique_ptr<detail::Regridder> make_regridder(const HierarchyState& state, const AmrSettings& shape) {
    if (state.regridder) detail::fail("a hierarchy is built or restored once; to change its levels, regrid it");
    Index ghosts = 1;  // what a solver needs, whatever the fields have
    for (const Follower* follower : state.followers) ghosts = greater(ghosts, follower->ghosts());
    return std::make_unique<detail::Regridder>(state.runtime, state.geometry, shape, ghosts);
}

detail::Regridder::Result plan_regrid(HierarchyState& state, int base, int finest, const Hierarchy::Tagger& tag) {
    std::map<int, Region> wanted;
    finest = std::min({finest, state.settings.max_level, int(state.levels.size())});
    for (int level = base; tag && level < finest; ++level) {
        if (state.regridder->is_fixed(level + 1)) continue;
        state.fill_ghosts(state.levels[level], false);
        Tags tags(state.levels[level].layout);
        tag(state.levels[level], tags);
        if (state.cutter) detail::set_in_body(tags.marks(), 0);
        wanted[level + 1] = tags.tiles(state.regridder->tiling_of_tags(level), state.settings.buffer);
    }
    detail::Regridder::Result result = state.regridder->regrid(base, state.levels[base].layout, wanted,
                                                               std::bind_front(&HierarchyState::costs, &state));
    // A level whose cells stay the same keeps its boxes. Whether to repartition it is for `balance` to decide.
    for (std::size_t number = base + 1; Layout & layout : result.layouts) {
        if (number < state.levels.size() && layout != state.levels[number].layout &&
            detail::cover_alike(layout, state.levels[number].layout))
            layout = state.levels[number].layout;
        ++number;
    }
    return result;
}

}  // namespace

void Hierarchy::build(const Initialiser& initialise, const Tagger& tag, double time) {
    HierarchyState& state = *state_;
    state.regridder = make_regridder(state, state.settings);

    const auto make = [&](const Level& level) {
        for (Follower* follower : state.followers) follower->make_level(level);
        if (initialise) initialise(level);
        for (Follower* follower : state.followers) follower->finish_level(level);
    };
    const auto watch = detail::StaleGhostWatch::start(state.runtime);
    state.add_level(state.regridder->coarsest(), time, time, 0);
    make(state.levels.front());
    for (int pass = 0; pass < state.settings.max_level; ++pass) {
        const auto result = plan_regrid(state, 0, state.settings.max_level, tag);
        state.counters.clipped_tiles = result.clipped_tiles;
        if (!state.install(0, result.layouts, make)) break;
    }
    for (int coarse = level_count() - 2; coarse >= 0; --coarse) synchronise(coarse);
}

void Hierarchy::restore(const std::vector<StoredLevel>& stored, const Counters& counters, int tile) {
    restore_shifted(stored, counters, tile, 0);
}

void Hierarchy::restore_shifted(const std::vector<StoredLevel>& stored, const Counters& counters, int tile,
                                Index cells) {
    HierarchyState& state = *state_;
    AmrSettings shape = state.settings;
    // A single level may be restarted with a larger ratio, which its tile need not suit.
    if (state.has_automatic_tile && tile != AmrSettings::automatic &&
        tile % shape.largest_ratio(state.geometry).largest() == 0)
        shape.tile = tile;
    shape.validate(state.geometry);
    auto regridder = make_regridder(state, shape);
    const Geometry geometry = shifted_geometry(cells);
    if (cells != 0) regridder->move_to(geometry);
    const std::vector<Layout> layouts = regridder->reproduce(stored);
    state.geometry = geometry;
    state.shift = cells;
    state.settings.tile = shape.tile;
    state.regridder = std::move(regridder);
    state.counters = counters;
    for (const StoredLevel& level : stored) {
        state.add_level(layouts[state.levels.size()], level.time, level.old_time, level.steps);
        for (Follower* follower : state.followers) follower->make_level(state.levels.back());
    }
    for (Follower* follower : state.followers) follower->finish_regrid(0);
}

void Hierarchy::regrid(int base, const Tagger& tag, int finest) {
    HierarchyState& state = *state_;
    state.require_one_time((*this)[base], level_count() - 1, "regrid");
    const auto result = plan_regrid(state, base, finest, tag);
    state.counters.clipped_tiles += result.clipped_tiles;
    state.remake(base, result.layouts);
}

bool Hierarchy::balance() {
    require_one_time("balance");
    HierarchyState& state = *state_;
    std::vector<Layout> layouts;
    layouts.reserve(levels().size());
    for (const Level& level : levels()) {
        const std::int64_t steps_ahead = std::max(state.records[level].steps_on_boxes, least_steps_ahead);
        const std::vector<TileCost> costs = state.costs(level, Tiling(level.geometry, settings().tile));
        // Without costs the first partition was even already, and the program may count on the boxes staying.
        layouts.push_back(state.has_had_costs ? state.regridder->rebalance(level, level.layout, costs, steps_ahead)
                                              : level.layout);
    }
    // Boxes never move on one rank, so a program tested there may count on its ghosts staying filled.
    if (!state.remake(-1, layouts)) return false;
    for (const Level& level : levels()) state.fill_ghosts(level, false);
    return true;
}

}  // namespace ashlar
