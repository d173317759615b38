#pragma once

#include "ashlar/multigrid/equations.hpp"
#include "ashlar/multigrid/level_values.hpp"

namespace ashlar::detail {

/// A constant that is taken from a right-hand side. It is held in two parts, because what is left may be as small as
/// its last digit, and must have no mean all the same.
struct Shift {
    double high = 0;
    double low = 0;

    ASHLAR_INLINE double taken_from(double value) const { return (value - high) - low; }
};

/// Everything that a caller gave, checked and found on each level.
struct Problem {
    /// Without `rhs` it is zero. Collective.
    Problem(const Equation& equation, const UnknownSpec& unknown, const Fields<const double>* rhs);

    /// Turns to another unknown and right-hand side, for which the Signature is the same.
    void take_data(Stack unknown, const Fields<const double>& given_rhs);

    Stack stack;
    bool is_viscous;
    double a;
    double b;
    LevelValues rhs;
    LevelValues alpha;
    std::vector<LevelValues> beta;   ///< for each axis; for an unknown on nodes, just one, on cells
    std::vector<LevelValues> kappa;  ///< for each axis

    [[nodiscard]] bool is_on_nodes() const { return stack.centring() != Centring::cell(); }
    /// The runs of components that are solved in turn.
    [[nodiscard]] std::vector<Part> parts() const;
    /// What turns beta into the conductance of a link along each axis: zero where a point is its own neighbour.
    [[nodiscard]] Point link_factors(int level) const;
    /// The signed power of two by which the operator becomes positive and at most about 1.
    [[nodiscard]] double unit() const;
};

}  // namespace ashlar::detail
