#include "ashlar/amr/hierarchy.hpp"

#include <algorithm>
#include <cmath>

#include "ashlar/amr/load.hpp"
#include "ashlar/amr/paces.hpp"
#include "ashlar/amr/regridder.hpp"
#include "ashlar/amr/stamps.hpp"
#include "ashlar/amr/tags.hpp"
#include "ashlar/base/fail.hpp"
#include "ashlar/base/limits.hpp"
#include "ashlar/mesh/ghosts.hpp"
#include "ashlar/mesh/level_clock.hpp"
#include "ashlar/mesh/refined_level.hpp"
#include "ashlar/mesh/stale_ghosts.hpp"

namespace ashlar {
namespace {

// What the load balance knows of a level.
struct Record {
    std::int64_t steps_on_boxes = 0;
    detail::Paces paces;
};

// An imbalance is taken to last as long again as the boxes have, and at least this many steps.
constexpr std::int64_t least_steps_ahead = 10;

// How far a level is with its first step in this process, which is checked for the program's mistakes.
enum class FirstStep : std::uint8_t { awaited, poisoned, written, over };

// Tells the fields on a level's layout what they cannot know by themselves. Call it whenever the level changes.
void describe_to_fields(const Level& level) {
    detail::keep_level_number(level.layout, level.number);
    detail::clock_of(level.layout) = {level.old_time, level.time};
}

}  // namespace

struct Hierarchy::State {
    Runtime runtime;
    Geometry geometry;
    AmrSettings settings;
    bool has_automatic_tile;
    std::vector<Level> levels{};
    std::vector<Follower*> followers{};
    std::unique_ptr<detail::Regridder> regridder{};
    Counters counters{};
    std::map<std::string, NamedValue> values{};
    std::vector<Record> records{};
    detail::Stamps stamps{};
    std::vector<FirstStep> first_steps{};
    std::shared_ptr<detail::StaleGhostWatch> stale_ghost_watch{};  // while any level is in its first step
    bool is_timed = false;                                         // on this rank
    bool has_had_costs = false;                                    // beyond those of cells, on any rank

    [[nodiscard]] std::unique_ptr<detail::Regridder> make_regridder(const AmrSettings& shape) const {
        if (regridder) detail::fail("a hierarchy is built or restored once; to change its levels, regrid it");
        Index ghosts = 1;  // what a solver needs, whatever the fields have
        for (const Follower* follower : followers) ghosts = greater(ghosts, follower->ghosts());
        return std::make_unique<detail::Regridder>(runtime, geometry, shape, ghosts);
    }

    void add_level(const Layout& layout, double time, double old_time, std::int64_t steps) {
        Level& level = levels.emplace_back(Level{int(levels.size()), layout, layout.geometry(), time, old_time, steps});
        level.latest_stamp = stamps.next(level, levels.front());
        describe_to_fields(level);
    }

    // Call when `level` has begun a step.
    void update_first_step_checks(const Level& level) {
        if (first_steps[level] == FirstStep::awaited) {
            first_steps[level] = FirstStep::poisoned;
            for (Follower* follower : followers) follower->poison_new_values(level);
            stale_ghost_watch = detail::StaleGhostWatch::start(runtime);
            return;
        }
        first_steps[level] = FirstStep::over;
        const auto is_in_first_step = [](FirstStep step) {
            return step == FirstStep::poisoned || step == FirstStep::written;
        };
        if (std::ranges::none_of(std::span(first_steps).first(levels.size()), is_in_first_step))
            stale_ghost_watch.reset();
    }

    void require_one_time(int first, int last, const char* action) const {
        for (int level = first + 1; level <= last; ++level)
            if (levels[level].time != levels[first].time)
                detail::fail(
                    "cannot {}: level {} is at time {} and level {} at {}; step the finer one up to the coarser",
                    action, first, levels[first].time, level, levels[level].time);
    }

    [[nodiscard]] detail::Regridder::Result plan(int base, int finest, const Tagger& tag) {
        std::map<int, Region> wanted;
        finest = std::min({finest, settings.max_level, int(levels.size())});
        for (int level = base; tag && level < finest; ++level) {
            if (regridder->is_fixed(level + 1)) continue;
            fill_ghosts(levels[level], false);
            Tags tags(levels[level].layout);
            tag(levels[level], tags);
            wanted[level + 1] = tags.tiles(regridder->tiling_of_tags(level), settings.buffer);
        }
        detail::Regridder::Result result =
            regridder->regrid(base, levels[base].layout, wanted, std::bind_front(&State::costs, this));
        // The same cells are not dealt afresh here: `balance` weighs that.
        for (std::size_t number = base + 1; Layout & layout : result.layouts) {
            if (number < levels.size() && layout != levels[number].layout &&
                detail::cover_alike(layout, levels[number].layout))
                layout = levels[number].layout;
            ++number;
        }
        return result;
    }

    void fill_ghosts(const Level& level, bool for_step) const {
        std::vector<detail::GhostFill> fills;
        for (Follower* follower : followers) follower->add_ghost_fills(level, for_step, fills);
        detail::fill_together(fills);
    }

    [[nodiscard]] std::vector<TileCost> costs(int level, const Tiling& tiling) {
        const Communicator& ranks = runtime.ranks();
        std::vector<TileCost> found;
        if (ranks.size() == 1 || level >= std::ssize(levels)) return found;
        for (const Follower* follower : followers) follower->add_costs(levels[level], tiling, found);
        std::int64_t anywhere[] = {is_timed ? 1 : 0, std::ssize(found)};
        ranks.sum(anywhere);
        const auto [timed_ranks, costs_found] = anywhere;
        if (timed_ranks > 0) records[level].paces.apply(levels[level].layout, tiling, found);
        has_had_costs = has_had_costs || timed_ranks > 0 || costs_found > 0;
        return found;
    }

    bool remake(int base, const std::vector<Layout>& layouts) {
        return install(base, layouts, [&](const Level& level) {
            for (Follower* follower : followers) follower->remake_level(level);
        });
    }

    // Calls `changed` for each level whose boxes are new, and returns whether there was one. The others keep their
    // layouts, and with them their plans.
    bool install(int base, const std::vector<Layout>& layouts, const Initialiser& changed) {
        for (; std::ssize(levels) > base + 1 + std::ssize(layouts); levels.pop_back())
            for (Follower* follower : followers) follower->remove_finest_level();
        bool any_changed = false;
        for (std::size_t number = base + 1; const Layout& layout : layouts) {
            const bool is_new = number == levels.size();
            if (is_new) add_level(layout, levels.back().time, levels.back().time, levels.back().steps);
            Level& level = levels[number++];
            if (!is_new && level.layout == layout) continue;
            level.layout = layout;
            describe_to_fields(level);
            records[level].steps_on_boxes = 0;
            records[level].paces.drop_time();
            changed(level);
            any_changed = true;
        }
        for (Follower* follower : followers) follower->finish_regrid(std::max(base, 0));
        return any_changed;
    }
};

Hierarchy::Hierarchy(const Runtime& runtime, const Geometry& coarsest, const AmrSettings& settings)
    : state_(std::make_shared<State>(State{runtime, coarsest, settings, settings.tile == AmrSettings::automatic})) {
    settings.validate(coarsest);
    state_->settings.tile = settings.tile_for(coarsest);
    // So that a reference to a level survives a regrid that adds another.
    state_->levels.reserve(settings.max_level + 1);
    state_->records.resize(settings.max_level + 1);
    state_->first_steps.resize(settings.max_level + 1, FirstStep::awaited);
}

const Runtime& Hierarchy::runtime() const { return state_->runtime; }
const Geometry& Hierarchy::coarsest_geometry() const { return state_->geometry; }
const AmrSettings& Hierarchy::settings() const { return state_->settings; }
Index Hierarchy::ratio() const { return state_->geometry.on_active_axes(state_->settings.ratio); }
const std::vector<Level>& Hierarchy::levels() const { return state_->levels; }
const Counters& Hierarchy::counters() const { return state_->counters; }
std::map<std::string, NamedValue>& Hierarchy::values() const { return state_->values; }
const std::vector<Follower*>& Hierarchy::followers() const { return state_->followers; }

const Level& Hierarchy::operator[](int level) const {
    if (levels().empty()) detail::fail("the hierarchy has no levels until it is built, or its simulation has started");
    if (level < 0 || level >= level_count())
        detail::fail("there is no level {}: the finest is now {}", level, level_count() - 1);
    return levels()[level];
}

void Hierarchy::build(const Initialiser& initialise, const Tagger& tag, double time) {
    State& state = *state_;
    state.regridder = state.make_regridder(state.settings);

    const auto make = [&](const Level& level) {
        for (Follower* follower : state.followers) follower->make_level(level);
        if (initialise) initialise(level);
    };
    const auto watch = detail::StaleGhostWatch::start(state.runtime);
    state.add_level(state.regridder->coarsest(), time, time, 0);
    make(state.levels.front());
    for (int pass = 0; pass < state.settings.max_level; ++pass) {
        const auto result = state.plan(0, state.settings.max_level, tag);
        state.counters.clipped_tiles = result.clipped_tiles;
        if (!state.install(0, result.layouts, make)) break;
    }
    for (int coarse = level_count() - 2; coarse >= 0; --coarse) synchronise(coarse);
}

void Hierarchy::restore(const std::vector<StoredLevel>& stored, const Counters& counters, int tile) {
    State& state = *state_;
    AmrSettings shape = state.settings;
    // A single level may be restarted with a larger ratio, which its tile need not suit.
    if (state.has_automatic_tile && tile != AmrSettings::automatic && tile % ratio().largest() == 0) shape.tile = tile;
    shape.validate(state.geometry);
    auto regridder = state.make_regridder(shape);
    const std::vector<Layout> layouts = regridder->reproduce(stored);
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
    State& state = *state_;
    state.require_one_time((*this)[base], level_count() - 1, "regrid");
    const auto result = state.plan(base, finest, tag);
    state.counters.clipped_tiles += result.clipped_tiles;
    state.remake(base, result.layouts);
}

void Hierarchy::require_one_time(const char* action) const {
    state_->require_one_time((*this)[0], level_count() - 1, action);
}

void Hierarchy::balance() {
    require_one_time("balance");
    State& state = *state_;
    std::vector<Layout> layouts;
    layouts.reserve(levels().size());
    for (const Level& level : levels()) {
        const std::int64_t steps_ahead = std::max(state.records[level].steps_on_boxes, least_steps_ahead);
        const std::vector<TileCost> costs = state.costs(level, Tiling(level.geometry, settings().tile));
        // Cells alone were dealt when the level was made, and a program without costs may count on its boxes.
        layouts.push_back(state.has_had_costs ? state.regridder->rebalance(level, level.layout, costs, steps_ahead)
                                              : level.layout);
    }
    // A program that works on one rank may count on the ghosts that it has filled.
    if (!state.remake(-1, layouts)) return;
    for (const Level& level : levels()) state.fill_ghosts(level, false);
}

void Hierarchy::add_work_time(int level, double seconds) {
    state_->records[(*this)[level]].paces.add_time(std::isfinite(seconds) && seconds > 0 ? seconds : 0);
    state_->is_timed = true;
}

void Hierarchy::begin_step(int level, double time) {
    Level& stepping = state_->levels[(*this)[level]];
    if (!(time > stepping.time))
        detail::fail(
            "a step of level {} from time {} to {} does not advance the clock; the time step is not positive, or "
            "too small to show at this time",
            level, stepping.time, time);
    state_->fill_ghosts(stepping, true);
    require_written(level);
    for (Follower* follower : state_->followers) follower->begin_step(stepping);
    ++state_->records[level].steps_on_boxes;
    stepping.old_time = stepping.time;
    stepping.time = time;
    ++stepping.steps;
    stepping.latest_stamp = state_->stamps.next(stepping, levels().front());
    describe_to_fields(stepping);
    state_->counters.cell_updates += stepping.layout.cell_count();
    state_->update_first_step_checks(stepping);
}

void Hierarchy::require_written(int level) {
    FirstStep& first_step = state_->first_steps[(*this)[level]];
    if (first_step != FirstStep::poisoned) return;
    first_step = FirstStep::written;
    for (const Follower* follower : followers()) follower->require_written(levels()[level]);
}

void Hierarchy::synchronise(int coarse) {
    state_->require_one_time((*this)[coarse], (*this)[coarse + 1], "synchronise");
    for (Follower* follower : state_->followers) follower->synchronise(levels()[coarse]);
    // Only now, because a program need not write the cells that averaging down replaces.
    require_written(coarse + 1);
    require_written(coarse);
}

std::function<void()> Hierarchy::savepoint() {
    require_one_time("make a savepoint");
    std::vector<std::function<void()>> parts;
    parts.reserve(followers().size());
    for (Follower* follower : followers()) parts.push_back(follower->savepoint());
    return [state = state_, levels = levels(), counters = counters(), values = values(),
            first_steps = state_->first_steps, parts = std::move(parts)] {
        // In place, because programs hold references to levels and values.
        state->levels.assign(levels.begin(), levels.end());
        for (const Level& level : levels) describe_to_fields(level);
        state->counters = counters;
        state->first_steps = first_steps;  // a step that is redone is checked again
        for (const auto& [name, value] : values) state->values.at(name) = value;
        for (const auto& go_back : parts)
            if (go_back) go_back();
    };
}

NamedValue& Hierarchy::add_value(const std::string& name, NamedValue initial) {
    detail::validate_name(name);
    if (std::ssize(state_->values) == detail::most_values)
        detail::fail("the value '{}' is past the limit of {} declared values; keep numbers together in a list", name,
                     detail::most_values);
    const auto [entry, is_new] = state_->values.emplace(name, std::move(initial));
    if (!is_new) detail::fail("the value '{}' is declared twice; give each its own name", name);
    return entry->second;
}

Follower::Follower(Hierarchy hierarchy) : hierarchy_(std::move(hierarchy)) {
    if (hierarchy_.state_->regridder)
        detail::fail(
            "fields must be declared before their hierarchy is built, because their ghosts set how its levels "
            "nest; for temporary values, make a Field on a level's layout");
    hierarchy_.state_->followers.push_back(this);
}

Follower::~Follower() { std::erase(hierarchy_.state_->followers, this); }

}  // namespace ashlar
