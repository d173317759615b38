#pragma once

#include "ashlar/multigrid/operator.hpp"
#include "ashlar/multigrid/setup/stack.hpp"

namespace ashlar::detail::inline multigrid {

/// Applies a program's Operator on all levels of an unknown. All members are collective.
class LeftSide {
public:
    /// Both must outlive it. Throws if it cannot serve that unknown.
    LeftSide(const Operator& given, const Stack& stack);

    [[nodiscard]] const Stack& stack() const { return stack_; }
    /// Fields like the unknown, with the operator's ghosts, not yet written.
    [[nodiscard]] DoubleVector make_vector() const;

    /// It averages `u` down, and fills its ghosts. The result is not averaged down.
    [[nodiscard]] DoubleVector operator()(DoubleVector& u) const;
    /// Shows `u` to the operator's `linearise`.
    void linearise_about(DoubleVector& u) const;

private:
    void complete(DoubleVector& u) const;

    const Operator& given_;
    const Stack& stack_;
    FieldSpec spec_;
    std::optional<Field<double>> below_;
    bool has_idle_rank_;  // one that has no box on some level
};

}  // namespace ashlar::detail::inline multigrid
