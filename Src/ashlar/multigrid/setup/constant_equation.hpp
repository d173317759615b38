#pragma once

#include "ashlar/base/support/fail.hpp"
#include "ashlar/multigrid/equations.hpp"

namespace ashlar::detail::inline multigrid {

/// `a u - b div grad u`, which transforms can invert.
struct ConstantEquation {
    double a;
    double b;

    /// Throws, in the name of `user`, unless it is Poisson or Helmholtz with sound numbers for its coefficients.
    static ConstantEquation of(const Equation& equation, const char* user) {
        if (equation.kind > Equation::Kind::helmholtz || !equation.alpha.fields.empty() ||
            !equation.beta.fields.empty())
            fail("{} needs Poisson or Helmholtz, with numbers for all coefficients", user);
        const double a = equation.a * equation.alpha.number;
        const double b = equation.b * equation.beta.number;
        if (!std::isfinite(a) || !std::isfinite(b) || (a == 0 && b == 0) || (a != 0 && b != 0 && (a < 0) != (b < 0)))
            fail(
                "{} was given a alpha = {} and b beta = {}; they must be finite, not both zero, and not of opposite "
                "signs",
                user, a, b);
        return {a, b};
    }
};

}  // namespace ashlar::detail::inline multigrid
