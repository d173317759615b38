#include "ashlar/amr/hierarchy.hpp"

#include <cmath>

#include "ashlar/amr/state/hierarchy_state.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/limits.hpp"
#include "ashlar/base/support/names.hpp"

namespace ashlar {

Hierarchy::Hierarchy(const Runtime& runtime, const Geometry& coarsest, const AmrSettings& settings)
    : state_(std::make_shared<detail::HierarchyState>(
          detail::HierarchyState{runtime, coarsest, settings, settings.tile == AmrSettings::automatic})) {
    settings.validate(coarsest);
    state_->settings.tile = settings.tile_for(coarsest);
    // So that a reference to a level survives a regrid that adds another.
    state_->levels.reserve(settings.max_level + 1);
    state_->records.resize(settings.max_level + 1);
}

const Runtime& Hierarchy::runtime() const { return state_->runtime; }
const Geometry& Hierarchy::coarsest_geometry() const { return state_->geometry; }
const AmrSettings& Hierarchy::settings() const { return state_->settings; }
const std::vector<Level>& Hierarchy::levels() const { return state_->levels; }
const Counters& Hierarchy::counters() const { return state_->counters; }
std::map<std::string, NamedValue>& Hierarchy::values() const { return state_->values; }
const std::vector<Follower*>& Hierarchy::followers() const { return state_->followers; }

const detail::Cutter* Hierarchy::cutter() const { return state_->cutter.get(); }

void Hierarchy::set_cutter(std::shared_ptr<detail::Cutter> cutter) const {
    if (state_->regridder) detail::fail("a body must be embedded before the hierarchy is built");
    if (state_->cutter) detail::fail("the hierarchy has a body already; embed the union of the two");
    state_->cutter = std::move(cutter);
}

Index Hierarchy::ratio(int level) const {
    if (level < 1) detail::fail("level {} has no level below it, and so no ratio; name the finer of the two", level);
    return settings().ratio_of(level, coarsest_geometry());
}

Index Hierarchy::ratio() const {
    for (int level = 2; level <= settings().max_level; ++level)
        if (ratio(level) != ratio(1))
            detail::fail(
                "the ratio of level 1 is {} and that of level {} is {}, so name a level: ratio(level), or "
                "ratio_of(level) in Fortran",
                to_string(ratio(1)), level, to_string(ratio(level)));
    return ratio(1);
}

const Level& Hierarchy::operator[](int level) const {
    if (levels().empty()) detail::fail("the hierarchy has no levels until it is built, or its simulation has started");
    if (level < 0 || level >= level_count())
        detail::fail("there is no level {}: the finest is now {}", level, level_count() - 1);
    return levels()[level];
}

void Hierarchy::require_one_time(const char* action) const {
    state_->require_one_time((*this)[0], level_count() - 1, action);
}

void Hierarchy::add_work_time(int level, double seconds) {
    state_->records[(*this)[level]].measured_costs.add_time(std::isfinite(seconds) && seconds > 0 ? seconds : 0);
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
    state_->is_within_step = level_count() > 1;
    stepping.latest_stamp = state_->stamps.next(stepping, levels().front());
    detail::describe_to_fields(stepping);
    state_->counters.cell_updates += stepping.layout.cell_count();
    state_->first_steps.after_begin_step(stepping, level_count(), followers());
}

void Hierarchy::require_written(int level) { state_->first_steps.require_written((*this)[level], followers()); }

bool Hierarchy::is_within_step() const { return state_->is_within_step; }

void Hierarchy::synchronise(int coarse) {
    state_->require_one_time((*this)[coarse], (*this)[coarse + 1], "synchronise");
    for (Follower* follower : state_->followers) follower->synchronise(levels()[coarse]);
    if (coarse == 0) state_->is_within_step = false;
    // Only now, because a program need not write the cells that averaging down replaces.
    require_written(coarse + 1);
    require_written(coarse);
}

std::function<void()> Hierarchy::savepoint() {
    require_one_time("make a savepoint");
    std::vector<std::function<void()>> parts;
    parts.reserve(followers().size());
    for (Follower* follower : followers()) parts.push_back(follower->savepoint());
    return [state = state_, levels = levels(), counters = counters(), values = values(), shift = cells_shifted(),
            first_steps = state_->first_steps.progress(), parts = std::move(parts)] {
        // In place, because programs hold references to levels and values.
        state->levels.assign(levels.begin(), levels.end());
        for (const Level& level : levels) detail::describe_to_fields(level);
        state->place_window(shift);
        state->counters = counters;
        state->first_steps.go_back_to(first_steps);  // a step that is redone is checked again
        for (const auto& [name, value] : values) state->values.at(name) = value;
        for (const auto& go_back : parts)
            if (go_back) go_back();
    };
}

std::vector<SavedField> Hierarchy::saved_fields() const {
    std::vector<SavedField> all;
    for (Follower* follower : followers())
        for (SavedField& field : follower->saved_fields()) all.push_back(std::move(field));
    return all;
}

void Hierarchy::finish_restart() {
    for (Follower* follower : followers()) follower->after_restart();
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

}  // namespace ashlar
