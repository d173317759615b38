#include "ashlar/sim/stepper.hpp"

#include <algorithm>
#include <bit>

#include "ashlar/base/fail.hpp"

namespace ashlar::detail {
namespace {

constexpr int steps_per_balance = 10;

}  // namespace

Stepper::Stepper(Hierarchy hierarchy, const Scheme& scheme, const TimeSettings& settings)
    : hierarchy_(std::move(hierarchy)),
      scheme_(scheme),
      settings_(settings),
      substeps_(settings.subcycle ? hierarchy_.ratio().largest() : 1) {}

std::vector<std::string> Stepper::step(double limit) {
    const auto phase = int(hierarchy_[0].steps % std::max(1, settings_.regrid_every));
    if (hierarchy_[0].steps > 0) regrid_if_due(0, phase, AmrSettings::deepest_level);
    if (hierarchy_[0].steps % steps_per_balance == 0) hierarchy_.balance();

    const double now = hierarchy_[0].time;
    const double dt = stable_step();
    // Rounding must not leave a sliver of time, which the finer levels' clocks could not divide.
    const double steps_left = (limit - now) / dt;
    double end = steps_left <= 1 + 1e-6 ? limit : now + (steps_left < 1 + 1e-3 ? (limit - now) / 2 : dt);
    if (!std::isfinite(end))
        fail("step {} has no bound: every level's stable step is infinite; set time.stop", hierarchy_[0].steps + 1);

    const std::function<void()> go_back = settings_.max_retries > 0 ? hierarchy_.savepoint() : nullptr;
    const std::int64_t number = hierarchy_[0].steps + 1;
    for (std::vector<std::string> reasons;; end = now + (end - now) / 2) {
        try {
            attempt(phase, end);
            return reasons;
        } catch (const StepRejected& rejection) {
            if (std::ssize(reasons) == settings_.max_retries)
                fail(
                    "step {} was rejected with a length of {:.3g}, after {} retries: {}; raise time.max_retries, or "
                    "lower time.cfl",
                    number, end - now, reasons.size(), rejection.what());
            reasons.emplace_back(rejection.what());
            go_back();
        }
    }
}

void Stepper::work_on(int first, int last, const std::function<void()>& work) {
    if (!settings_.balance_by_time) return work();
    const Runtime& runtime = hierarchy_.runtime();
    runtime.wait();
    const double waited = runtime.ranks().seconds_waited();
    const Stopwatch stopwatch;
    work();
    runtime.wait();
    const double seconds = stopwatch.seconds() - (runtime.ranks().seconds_waited() - waited);

    std::int64_t cells = 0;
    for (int level = first; level <= last; ++level) cells += hierarchy_[level].layout.local_cell_count();
    for (int level = first; level <= last; ++level)
        hierarchy_.add_work_time(level, seconds * double(hierarchy_[level].layout.local_cell_count()) /
                                            double(std::max<std::int64_t>(cells, 1)));
}

void Stepper::attempt(int phase, double end) {
    // A level added in mid-step would have had no say in the length of the step.
    if (scheme_.advance)
        step_level(0, phase, end, hierarchy_.level_count() - 1);
    else
        step_all_levels(end);
}

int Stepper::finer_phase(int phase, int substep) const {
    return int((std::int64_t{phase} * substeps_ + substep) % std::max(1, settings_.regrid_every));
}

// From the coarsest of the levels that are about to begin a step, if any of them is due.
void Stepper::regrid_if_due(int level, int phase, int finest) {
    if (settings_.regrid_every == 0) return;
    finest = std::min({finest, hierarchy_.settings().max_level, hierarchy_.level_count()});
    for (; level < finest; ++level, phase = finer_phase(phase, 0)) {
        if (phase == 0) {
            hierarchy_.regrid(level, scheme_.tag, finest);
            return;
        }
    }
}

double Stepper::stable_step() const {
    double shortest = HUGE_VAL;
    double steps_of_level = 1;
    for (const Level& level : hierarchy_.levels()) {
        const double dt = scheme_.stable_step(level);
        if (std::isnan(dt) || dt <= 0)
            fail(
                "the stable time step of level {} is {} at step {} (time {}); it must be positive, so check the fields "
                "that it is computed from",
                level.number, dt, hierarchy_[0].steps + 1, level.time);
        shortest = std::min(shortest, steps_of_level * dt);
        steps_of_level *= substeps_;
    }
    const auto bits = std::bit_cast<std::int64_t>(shortest);
    const Communicator& ranks = hierarchy_.runtime().ranks();
    if (ranks.min(bits) != ranks.max(bits))
        fail("the ranks disagree on the stable time step at step {}; compute it with a reduction such as reduce_min",
             hierarchy_[0].steps + 1);
    return settings_.cfl * shortest;
}

void Stepper::step_level(int level, int phase, double end, int finest) {
    const double start = hierarchy_[level].time;
    hierarchy_.begin_step(level, end);
    work_on(level, level, [&] { scheme_.advance(hierarchy_[level]); });
    if (level + 1 == hierarchy_.level_count()) return;

    for (int substep = 0; substep < substeps_; ++substep) {
        if (substep > 0) regrid_if_due(level + 1, finer_phase(phase, substep), finest);
        // The last substep is given the coarse end itself, so the clocks agree to the bit.
        const double fine_end = substep + 1 == substeps_ ? end : start + (end - start) * (substep + 1) / substeps_;
        step_level(level + 1, finer_phase(phase, substep), fine_end, finest);
    }
    synchronise(level);
}

void Stepper::step_all_levels(double end) {
    for (int level = 0; level < hierarchy_.level_count(); ++level) hierarchy_.begin_step(level, end);
    work_on(0, hierarchy_.level_count() - 1, [&] { scheme_.advance_all(hierarchy_.levels()); });
    for (int coarse = hierarchy_.level_count() - 2; coarse >= 0; --coarse) synchronise(coarse);
}

void Stepper::synchronise(int coarse) {
    hierarchy_.synchronise(coarse);
    if (scheme_.after_synchronise) scheme_.after_synchronise(hierarchy_[coarse]);
}

}  // namespace ashlar::detail
