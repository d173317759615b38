#pragma once

/// @file
/// Equations of a program's own, on cells, on one level or across several. They are solved as the built-in ones are,
/// with the same options, report and guarantees.

#include <functional>

#include "ashlar/multigrid/solve.hpp"

namespace ashlar {

class DirectSolver;

/// What an Operator is applied to on one level, and where its terms go. The left-hand side is `result() + div F`, where
/// F is the `flux`. A term that the program does not ask for is zero.
class Operand {
public:
    /// The level's number in its hierarchy, or its place in a vector of fields.
    const int level;
    /// With all its ghosts filled: by its boundaries beyond walls, and from the level below by quadratic interpolation.
    /// Under a finer level it has that level's means.
    const Field<double>& u;

    /// On cells, like u, for the program to write.
    [[nodiscard]] Field<double>& result();
    /// On the faces across an active axis, for the program to write; if it asks for one, it must write them all. A
    /// coarse face gets the mean of the fine ones on it, so that what leaves one level enters the other.
    [[nodiscard]] Field<double>& flux(int axis);

    /// @cond LIBRARY
    Operand(int number, const Field<double>& values) : level(number), u(values) {}

    detail::Shared<Field<double>> given_result;
    std::vector<Field<double>> given_fluxes;
    /// @endcond
};

/// Gives a rough solution of an Operator's equation for any right-hand side. The rougher it is, the more iterations a
/// solve takes; the answer does not depend on it. By default there is none.
class Preconditioner {
public:
    /// Sets `correction`, which starts as zero, to a rough solution for `residual` with zero values on the walls. Each
    /// has a field for each level, coarsest first, with the unknown's boundaries and no ghosts. It need not be the same
    /// function at each call.
    using Function =
        std::function<void(const std::vector<Field<double>>& residual, std::vector<Field<double>>& correction)>;

    Preconditioner() = default;
    /// One multigrid cycle of a built-in equation that is like the operator. It has the unknown's walls, unless it is
    /// given others, as it must be if those state no condition. Each solve reads its coefficients anew.
    static Preconditioner cycle(const Equation& like, std::optional<Boundaries> walls = {});
    /// The same by a DirectSolver, on one level. Throws if the build has no library for transforms.
    static Preconditioner transform(const Equation& like, std::optional<Boundaries> walls = {});
    /// One of the program's own.
    static Preconditioner function(Function own);

    /// @cond LIBRARY
    detail::Shared<const Equation> equation;
    std::optional<Boundaries> walls;
    detail::Shared<DirectSolver> direct;
    Function own;
    /// @endcond
};

/// The left-hand side of an equation.
struct Operator {
    /// Sets the terms of an operand by kernels. All ranks call it, for each level in turn.
    std::function<void(Operand&)> apply;
    Preconditioner preconditioner{};
    /// The layers of u that it reads.
    int ghosts = 1;
    /// For `solve_nonlinear`: called for each level with the latest u before each of Newton's steps, so that the
    /// program can bring the preconditioner's coefficients up to date.
    std::function<void(const Operand&)> linearise{};
};

/// For an operator that is linear in u, but for a constant term. By default the method is GMRES. The tolerance is a
/// share of the largest right-hand side. Throws if u is not on cells, or the mesh has a body or an open side.
/// Collective.
SolveReport solve(const Operator& left, const Unknown<double>& u, const Fields<const double>& rhs,
                  const SolveOptions& options = {});

/// The same for any smooth operator, by Newton's method from the values in `u`. It needs no Jacobian: each step is a
/// linear solve, which finds that matrix's products from differences. `max_iterations` limits Newton's steps.
/// Collective.
SolveReport solve_nonlinear(const Operator& left, const Unknown<double>& u, const Fields<const double>& rhs,
                            const SolveOptions& options = {});

/// Sets `result` to the left-hand side. Collective.
void apply(const Operator& left, const Unknown<const double>& u, const Fields<double>& result);

}  // namespace ashlar
