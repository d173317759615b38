#include "ashlar/sim/loop/stepper.hpp"

#include <algorithm>
#include <bit>

#include "ashlar/amr/state/named_values.hpp"
#include "ashlar/base/support/fail.hpp"

namespace ashlar::detail::inline sim {
namespace {

constexpr int steps_per_balance = 10;
constexpr int steps_per_comparison = 10;

// A rank that rejects a step cannot tell whether the others are slower, or are waiting for it in some other call. It
// gives them this many seconds, and several times the longest step so far.
constexpr double least_timeout = 10;
constexpr double steps_of_timeout = 4;

}  // namespace

Stepper::Stepper(Hierarchy hierarchy, const Scheme& scheme, const TimeSettings& settings)
    : hierarchy_(std::move(hierarchy)), scheme_(scheme), settings_(settings) {}

int Stepper::substeps_in(int level) const { return settings_.subcycle ? hierarchy_.ratio(level + 1).largest() : 1; }

std::vector<std::string> Stepper::step(double limit) {
    const auto phase = int(hierarchy_[0].steps % std::max(1, settings_.regrid_every));
    if (hierarchy_[0].steps > 0) regrid_if_due(0, phase, AmrSettings::deepest_level);
    if (hierarchy_[0].steps % steps_per_balance == 0 && hierarchy_.balance() && scheme_.after_regrid)
        scheme_.after_regrid(0);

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
        const std::optional<std::string> rejection = attempt(phase, end);
        if (!rejection) return reasons;
        if (std::ssize(reasons) == settings_.max_retries)
            fail(
                "step {} was rejected with a length of {:.3g}, after {} retries: {}; raise time.max_retries, or "
                "lower time.cfl",
                number, end - now, reasons.size(), *rejection);
        reasons.push_back(*rejection);
        go_back();
        if (scheme_.after_regrid) scheme_.after_regrid(1);  // the attempt may have regridded the finer levels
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

std::optional<std::string> Stepper::attempt(int phase, double end) {
    const std::int64_t number = hierarchy_[0].steps + 1;
    const Stopwatch stopwatch;
    std::optional<std::string> rejection;
    try {
        // A level added in mid-step would have had no say in the length of the step.
        if (scheme_.advance)
            step_level(0, phase, end, hierarchy_.level_count() - 1);
        else
            step_all_levels(end);
    } catch (const StepRejected& rejected) {
        rejection = rejected.what();
    }
    longest_attempt_ = std::max(longest_attempt_, stopwatch.seconds());

    // Without retries any rejection ends the run, so a step that passes need not pay for a vote.
    if (rejection || settings_.max_retries > 0) require_all_or_none(rejection, number);
    if (!rejection) return std::nullopt;
    return hierarchy_.runtime().ranks().broadcast(*rejection);
}

void Stepper::require_all_or_none(const std::optional<std::string>& rejection, std::int64_t number) const {
    const Communicator& ranks = hierarchy_.runtime().ranks();
    const auto complaint = [&](const std::string& problem) {
        return fmt::format(
            "step {} was rejected{}, but {}; all ranks must throw StepRejected together, so decide with a reduction "
            "such as reduce_max",
            number, rejection ? fmt::format(" on rank {} ({})", ranks.rank(), *rejection) : "", problem);
    };
    const double timeout = least_timeout + steps_of_timeout * longest_attempt_;
    const std::string if_late = complaint(
        fmt::format("not on all ranks within {:.3g} s (if they are just slow, set a longer debug.timeout)", timeout));
    const Communicator::Votes votes = ranks.vote(rejection.has_value(), timeout, if_late);
    if (votes.in_favour == 0) return;
    if (!votes.is_in_step) throw Error(complaint("not on all ranks at the same point of the step"));
    if (votes.in_favour == ranks.size()) return;
    ranks.together([&] {
        if (rejection) throw Error(complaint(fmt::format("on only {} of {} ranks", votes.in_favour, ranks.size())));
    });
}

int Stepper::finer_phase(int level, int phase, int substep) const {
    return int((std::int64_t{phase} * substeps_in(level) + substep) % std::max(1, settings_.regrid_every));
}

// From the coarsest of the levels that are about to begin a step, if any of them is due.
void Stepper::regrid_if_due(int level, int phase, int finest) {
    if (settings_.regrid_every == 0) return;
    finest = std::min({finest, hierarchy_.settings().max_level, hierarchy_.level_count()});
    for (; level < finest; phase = finer_phase(level, phase, 0), ++level) {
        if (phase == 0) {
            hierarchy_.regrid(level, scheme_.tag, finest);
            if (scheme_.after_regrid) scheme_.after_regrid(level + 1);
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
                "that it is computed from{}",
                level.number, dt, hierarchy_[0].steps + 1, level.time, level.geometry.advice_on_nan());
        shortest = std::min(shortest, steps_of_level * dt);
        steps_of_level *= substeps_in(level);
    }
    require_agreement(shortest);
    return settings_.cfl * shortest;
}

// A checkpoint refuses declared values that differ, but the first may be hours away. So they are also compared now and
// then, in the same messages as the step.
void Stepper::require_agreement(double dt) const {
    const Communicator& ranks = hierarchy_.runtime().ranks();
    if (ranks.size() == 1) return;
    const bool compares_values = hierarchy_[0].steps % steps_per_comparison == 0;
    const auto key =
        std::int64_t(std::bit_cast<std::uint64_t>(dt) ^ (compares_values ? hash_of(hierarchy_.values()) : 0));
    if (ranks.min(key) == ranks.max(key)) return;
    if (compares_values) require_same_on_all_ranks(ranks, hierarchy_.values());
    fail("the ranks disagree on the stable time step at step {}; compute it with a reduction such as reduce_min",
         hierarchy_[0].steps + 1);
}

void Stepper::step_level(int level, int phase, double end, int finest) {
    const double start = hierarchy_[level].time;
    hierarchy_.begin_step(level, end);
    work_on(level, level, [&] { scheme_.advance(hierarchy_[level]); });
    const bool is_finest = level + 1 == hierarchy_.level_count();
    const int substeps = substeps_in(level);
    // Substeps interpolate from the new values. Without them the check can wait until those are averaged down onto.
    if (is_finest || substeps > 1) hierarchy_.require_written(level);
    if (is_finest) return;

    for (int substep = 0; substep < substeps; ++substep) {
        if (substep > 0) regrid_if_due(level + 1, finer_phase(level, phase, substep), finest);
        // The last substep is given the coarse end itself, so the clocks agree to the bit.
        const double fine_end = substep + 1 == substeps ? end : start + (end - start) * (substep + 1) / substeps;
        step_level(level + 1, finer_phase(level, phase, substep), fine_end, finest);
    }
    synchronise(level);
}

void Stepper::step_all_levels(double end) {
    for (int level = 0; level < hierarchy_.level_count(); ++level) hierarchy_.begin_step(level, end);
    work_on(0, hierarchy_.level_count() - 1, [&] { scheme_.advance_all(hierarchy_.levels()); });
    hierarchy_.require_written(hierarchy_.level_count() - 1);
    for (int coarse = hierarchy_.level_count() - 2; coarse >= 0; --coarse) synchronise(coarse);
}

void Stepper::synchronise(int coarse) {
    if (scheme_.before_synchronise) scheme_.before_synchronise(hierarchy_[coarse]);
    hierarchy_.synchronise(coarse);
    if (scheme_.after_synchronise) scheme_.after_synchronise(hierarchy_[coarse]);
}

}  // namespace ashlar::detail::inline sim
