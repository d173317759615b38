#include "ashlar/multigrid/operator.hpp"

#include "ashlar/amr/stored_fluxes.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/numbering.hpp"
#include "ashlar/linear/krylov/newton.hpp"
#include "ashlar/linear/krylov/reports.hpp"
#include "ashlar/multigrid/cell/cell_vectors.hpp"
#include "ashlar/multigrid/direct_solver.hpp"
#include "ashlar/multigrid/own/inverses.hpp"
#include "ashlar/multigrid/setup/constant_equation.hpp"

namespace ashlar {
namespace {

detail::Part all_of(const detail::Stack& stack) { return {0, stack.components()}; }

SolveReport finish(detail::Solution solution, const detail::Stack& stack, const SolveOptions& options,
                   const char* advice) {
    stack.store(solution.values, all_of(stack), stack.to_write(), "the unknown");
    solution.report.message = detail::message_for(solution.report, fmt::format("'{}'", stack.name()), options, advice);
    return detail::passed_or_thrown(std::move(solution.report), options);
}

}  // namespace

Field<double>& Operand::result() {
    if (!given_result)
        given_result = std::make_shared<Field<double>>(
            u.layout(), FieldSpec{.name = "result", .components = u.components()}, Unwritten{});
    return *given_result;
}

Field<double>& Operand::flux(int axis) {
    if (axis < 0 || axis >= u.geometry().dimensions())
        detail::fail("the Operator for '{}' has no flux across axis {}; its axes are {} to {}", u.name(),
                     detail::numbered(axis), detail::numbered(0), detail::numbered(u.geometry().dimensions() - 1));
    if (given_fluxes.empty()) given_fluxes = make_faces(u.layout(), u.components());
    return given_fluxes[axis];
}

Preconditioner Preconditioner::cycle(const Equation& like, std::optional<Boundaries> walls) {
    Preconditioner made;
    made.equation = std::make_shared<Equation>(like);
    made.walls = std::move(walls);
    return made;
}

Preconditioner Preconditioner::transform(const Equation& like, std::optional<Boundaries> walls) {
    static_cast<void>(detail::ConstantEquation::of(like, "a transform as a preconditioner"));
    Preconditioner made = cycle(like, std::move(walls));
    made.direct = std::make_shared<DirectSolver>();
    return made;
}

Preconditioner Preconditioner::function(Function own) {
    Preconditioner made;
    made.own = std::move(own);
    return made;
}

SolveReport solve(const Operator& left, const Unknown<double>& u, const Fields<const double>& rhs,
                  const SolveOptions& options) {
    detail::validate(options);
    const detail::Stack stack(u.spec(), Centring::cell());
    const detail::LeftSide left_side(left, stack);
    detail::OwnSystem equations(left_side, rhs);
    equations.probe();
    const auto inverse = detail::set_up(left.preconditioner, equations, u.spec());
    return finish(detail::Iteration(equations, *inverse, options).run(), stack, options, equations.advice());
}

SolveReport solve_nonlinear(const Operator& left, const Unknown<double>& u, const Fields<const double>& rhs,
                            const SolveOptions& options) {
    detail::validate(options);
    const detail::Stack stack(u.spec(), Centring::cell());
    if (options.remove_mean)
        detail::fail("the nonlinear solve for '{}' cannot remove a mean; balance its right-hand side yourself",
                     stack.name());
    const detail::LeftSide left_side(left, stack);
    detail::OwnSystem equations(left_side, rhs);
    {
        detail::DoubleVector guess = equations.make_vector();
        equations.load_guess(guess);
        equations.require_finite_for(guess, "the first guess");
    }
    const auto find_step = [&](detail::DoubleVector& from, const SolveOptions& inner) {
        left_side.linearise_about(from);
        detail::DoubleVector at_iterate = left_side(from);
        detail::DoubleVector residual = equations.make_vector();
        equations.residual_of(at_iterate, residual);
        detail::Linearised linear(left_side, from, std::move(at_iterate), residual);
        return detail::Iteration(linear, *detail::set_up(left.preconditioner, linear, u.spec()), inner).run();
    };
    return finish(detail::solve_by_newton(equations, find_step, options), stack, options,
                  "start nearer to the solution, as a shorter time step does, or give the operator a preconditioner "
                  "that is more like it");
}

void apply(const Operator& left, const Unknown<const double>& u, const Fields<double>& result) {
    const detail::Stack stack(u.spec(), Centring::cell());
    stack.require(result, Centring::cell(), stack.components(), "the result");
    for (int level = 0; level < stack.size(); ++level) stack[level].require_values("apply");
    const detail::LeftSide left_side(left, stack);
    detail::DoubleVector values = left_side.make_vector();
    stack.load(all_of(stack), values);
    detail::DoubleVector found = left_side(values);
    detail::average_all_down(found);
    stack.store(found, all_of(stack), result, "the result");
}

}  // namespace ashlar
