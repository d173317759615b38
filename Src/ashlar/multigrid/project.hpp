#pragma once

/// @file
/// Projections: each solves `div(beta grad potential) = div velocity`, and takes `beta grad potential` from the
/// velocity. The potential's boundaries are Neumann where the flow through a wall is given, and Dirichlet at an outlet.
/// Given a `divergence` on cells, such as that of a gas that expands, they leave that in place of zero.
/// A velocity that has no divergence but for round-off is left as it is. Both are collective. They throw as `solve`
/// does, and if the flow through the walls does not balance, unless there is an outlet or `remove_mean` is set.

#include "ashlar/multigrid/solve.hpp"

namespace ashlar {

/// For a velocity on faces, one field per axis, and a potential on cells. No uncovered cell then has a divergence.
SolveReport project_faces(const Fields<double>& velocity, const Unknown<double>& potential,
                          const Coefficient& beta = 1.0, const SolveOptions& options = {},
                          const Fields<const double>& divergence = {});

/// For a velocity on cells, a potential on nodes, and a beta on cells. It leaves a divergence of second order in the
/// spacing. What crosses the walls follows from the velocity's boundaries.
SolveReport project_cells(const Unknown<double>& velocity, const Unknown<double>& potential,
                          const Coefficient& beta = 1.0, const SolveOptions& options = {},
                          const Fields<const double>& divergence = {});

}  // namespace ashlar
