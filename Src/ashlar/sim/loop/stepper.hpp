#pragma once

#include <optional>

#include "ashlar/sim/scheme.hpp"
#include "ashlar/sim/time_settings.hpp"

namespace ashlar::detail::inline sim {

/// Takes a hierarchy through steps of level 0, with the subcycling and the regrids inside them.
class Stepper {
public:
    /// `scheme` must outlive it.
    Stepper(Hierarchy hierarchy, const Scheme& scheme, const TimeSettings& settings);

    /// One stable step, shortened if need be to end at `limit` exactly. Returns why it was redone, each time.
    std::vector<std::string> step(double limit);

private:
    /// How many steps the level above takes in one step of `level`.
    [[nodiscard]] int substeps_in(int level) const;

    // A `phase` is a level's count of steps modulo `regrid_every`, had it existed from the start. It follows from
    // the steps of level 0, so the schedule of regrids has no state of its own.
    [[nodiscard]] int finer_phase(int level, int phase, int substep) const;
    void regrid_if_due(int level, int phase, int finest);

    [[nodiscard]] double stable_step() const;
    /// Throws unless all ranks have this step and, on the steps that compare them, the same declared values.
    void require_agreement(double dt) const;
    /// Runs the scheme on the levels from `first` to `last`, and times it if that is wanted.
    void work_on(int first, int last, const std::function<void()>& work);
    /// Returns the reason if all ranks rejected it. Throws, or ends the job, if only some did.
    [[nodiscard]] std::optional<std::string> attempt(int phase, double end);
    void require_all_or_none(const std::optional<std::string>& rejection, std::int64_t number) const;
    void step_level(int level, int phase, double end, int finest);
    void step_all_levels(double end);
    void synchronise(int coarse);

    Hierarchy hierarchy_;
    const Scheme& scheme_;
    TimeSettings settings_;
    double longest_attempt_ = 0;  // in seconds
};

}  // namespace ashlar::detail::inline sim
