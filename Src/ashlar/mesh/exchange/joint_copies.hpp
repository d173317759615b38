#pragma once

#include <variant>

#include "ashlar/mesh/exchange/copy_plan.hpp"

namespace ashlar::detail::inline mesh {

/// A job for a CopyPlan, with any type of value.
struct PlannedCopy {
    const CopyPlan* plan;
    std::variant<CopyPlan::Job<double>, CopyPlan::Job<float>, CopyPlan::Job<int>> job;
};

/// Those of one plan and type form a group, with one message per neighbouring rank. Each group's exchange starts before
/// the earlier ones are waited for, so that their messages overlap, and `meanwhile` runs when all have started.
/// Collective.
void copy_together(const char* label, const std::vector<PlannedCopy>& copies,
                   const std::function<void()>& meanwhile = {});

/// Ghosts that are interpolated from a coarser level. It is in two parts, so that several fields can share their
/// messages.
class GhostsFromBelow {
public:
    virtual ~GhostsFromBelow() = default;

    /// Brings the coarse values.
    [[nodiscard]] virtual PlannedCopy gather() const = 0;
    virtual void interpolate() const = 0;
    /// Both parts, for the uncovered points of the field's CrossingPlan. Collective.
    virtual void interpolate_far_side(const std::variant<Views<double>, Views<float>, Views<int>>& far) const = 0;
};

}  // namespace ashlar::detail::inline mesh
