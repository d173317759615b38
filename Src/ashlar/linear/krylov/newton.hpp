#pragma once

#include <functional>

#include "ashlar/linear/krylov/iteration.hpp"

namespace ashlar::detail::inline linear {

/// Solves the equations linearised about `u` for the step that takes away their residual there.
using LinearisedSolve = std::function<Solution(DoubleVector& u, const SolveOptions& options)>;

/// Newton's method with a line search, for a System whose residual need not be linear. It starts from the unknown's
/// values, and returns the last iterate that gained anything. Collective.
Solution solve_by_newton(System& equations, const LinearisedSolve& find_step, const SolveOptions& options);

}  // namespace ashlar::detail::inline linear
