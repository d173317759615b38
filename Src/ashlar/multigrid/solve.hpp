#pragma once

/// @file
/// Elliptic equations on one level or across several. No result depends on an earlier call, nor on boxes, ranks or
/// threads. They need no ghosts of u, and leave its ghosts stale. All are collective. They throw if a field is missing
/// on a level, has the wrong centring or components, or is not finite; if a coefficient is negative; or if a wall has
/// no condition that a solver can use.

#include "ashlar/base/support/shared.hpp"
#include "ashlar/linear/solve_report.hpp"
#include "ashlar/multigrid/equations.hpp"

namespace ashlar {

namespace detail::inline multigrid {
class CurlCurlSolver;
}

/// Solves for `u`, starting from its values, or from zero if it has none. Coarser levels are averaged down. Where the
/// equation fixes u only up to a constant, its mean is zero. Throws SolveError if it misses its tolerance, and Error if
/// a singular problem has no solution, unless the options allow these.
///
///     solve(Poisson{}, phi, rho);
///     solve(Helmholtz{.b = dt, .beta = {kx, ky, kz}}, temperature, old_temperature, {.tolerance = 1e-8});
SolveReport solve(const Equation& equation, const Unknown<double>& u, const Fields<const double>& rhs,
                  const SolveOptions& options = {});

/// The same for a vector on edges, on a uniform mesh with no body. Where a component lies along a wall, its boundary
/// there is `dirichlet`, which sets its value, or `neumann()`, which makes the curl along the wall zero.
///
///     solve(CurlCurl{.alpha = dt, .beta = conductivity}, {ex, ey, ez}, {jx, jy, jz});
SolveReport solve(const CurlCurl& equation, const EdgeUnknown<double>& u, const EdgeFields<const double>& rhs,
                  const SolveOptions& options = {});

/// For an equation that is solved again and again. It keeps what it has set up, and sets up anew by itself when the
/// equation, a coefficient's values, the walls or the layouts have changed. Its results are those of `solve`, bit for
/// bit.
class Solver {
public:
    Solver();
    Solver(Solver&&) noexcept;
    Solver& operator=(Solver&&) noexcept;
    ~Solver();

    /// As `ashlar::solve`. Collective.
    SolveReport solve(const Equation& equation, const Unknown<double>& u, const Fields<const double>& rhs,
                      const SolveOptions& options = {});
    /// Likewise.
    SolveReport solve(const CurlCurl& equation, const EdgeUnknown<double>& u, const EdgeFields<const double>& rhs,
                      const SolveOptions& options = {});

private:
    struct Kept;
    detail::Shared<Kept> kept_;
    detail::Shared<detail::CurlCurlSolver> kept_on_edges_;
};

/// Sets `result` to the equation's left-hand side, with the values on its walls.
void apply(const Equation& equation, const Unknown<const double>& u, const Fields<double>& result);

/// The same on edges. It is zero on those that a wall fixes.
void apply(const CurlCurl& equation, const EdgeUnknown<const double>& u, const EdgeFields<double>& result);

/// Sets `result` to the right-hand side less the left-hand side.
void residual(const Equation& equation, const Unknown<const double>& u, const Fields<const double>& rhs,
              const Fields<double>& result);

/// For u on cells: sets `faces`, one field per axis, to the fluxes F in `a alpha u + div F = rhs`. That is
/// `beta grad u` for Poisson. A coarse face under or beside a finer level gets the mean of the fine ones.
void fluxes(const Equation& equation, const Unknown<const double>& u, const Fields<double>& faces);

/// Sets `cells` to the flux F through a body's wall, out of the fluid and per unit area, and to zero where there is no
/// wall. Its `wall_integral` is the flow into each body. Throws unless the mesh has a body.
void wall_fluxes(const Equation& equation, const Unknown<const double>& u, const Fields<double>& cells);

/// Sets `nodes` to the divergence of a velocity on cells, in the form that a Poisson equation on nodes needs for a
/// projection. What crosses the walls follows from the velocity's boundaries.
void nodal_divergence(const Unknown<const double>& velocity, const Fields<double>& nodes);

/// Sets `cells`, which has one component per dimension, to the matching gradient of a field on nodes.
void nodal_gradient(const Unknown<const double>& potential, const Fields<double>& cells);

}  // namespace ashlar
