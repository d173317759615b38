#pragma once

/// @file
/// Conditions on a wall whose value is a formula of `place_and_time`, for fields of doubles. They keep the formula
/// alive, and throw if it has other variables.

#include "ashlar/formula/formula.hpp"
#include "ashlar/mesh/boundary.hpp"

namespace ashlar {

/// `a u + b du/dn = value` on the wall.
Boundary robin(double a, double b, const Formula& value);
/// u is `value` on the wall.
inline Boundary dirichlet(const Formula& value) { return robin(1, 0, value); }
/// du/dn is `outward_gradient` on the wall.
inline Boundary neumann(const Formula& outward_gradient) { return robin(0, 1, outward_gradient); }

}  // namespace ashlar
