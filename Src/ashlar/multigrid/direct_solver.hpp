#pragma once

#include "ashlar/base/support/shared.hpp"
#include "ashlar/multigrid/equations.hpp"

namespace ashlar {

/// What a DirectSolver takes the second derivatives to be.
enum class Derivatives : std::uint8_t {
    automatic,  ///< `spectral` if a side is open, and otherwise `stencil`
    stencil,    ///< the differences that `solve` and `apply` use, so that their residual is round-off
    spectral,   ///< exact for each mode, so that a smooth source gives a solution that is right to round-off
};

/// How a DirectSolver works.
struct DirectSolverSpec {
    Derivatives derivatives = Derivatives::automatic;
    /// Whether a singular problem may be made solvable by taking its mean from the right-hand side.
    bool remove_mean = false;
};

/// Solves Poisson or Helmholtz with constant coefficients by transforms, on one level that covers a uniform domain.
/// Each side may be periodic, `dirichlet`, `neumann` or open. It keeps its plans until the mesh or the kinds of wall
/// change.
class DirectSolver {
public:
    /// Throws if the build has no library for transforms.
    explicit DirectSolver(DirectSolverSpec options = {});
    DirectSolver(DirectSolver&&) noexcept;
    DirectSolver& operator=(DirectSolver&&) noexcept;
    ~DirectSolver();

    /// Sets `u`, which is on cells, and returns the mean that it took from each component of `rhs`. Where the equation
    /// fixes u only up to a constant, its mean is zero. A wall's value or gradient must be zero if the derivatives are
    /// spectral or a side is open. It throws, with u as it was, for that and for whatever `solve` would. Collective.
    std::vector<double> solve(const Equation& equation, const Unknown<double>& u, const Fields<const double>& rhs);
    /// @cond LIBRARY
    std::vector<double> solve(const Equation& equation, const Unknown<double>& u, const Fields<const double>& rhs,
                              bool remove_mean);
    /// @endcond

private:
    struct State;
    detail::Shared<State> state_;
};

}  // namespace ashlar
