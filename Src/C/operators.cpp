#include <list>

#include "ashlar/multigrid/direct_solver.hpp"
#include "ashlar/multigrid/operator.hpp"
#include "equations.hpp"
#include "lent_arrays.hpp"

using namespace ashlar;
using namespace ashlar::c;

namespace {

void after_routine(int status) {
    finish_probe_of_lent_arrays();
    pass_on(status);
}

void show_operand(ashlar_operand_routine routine, void* context, const Operand& on) {
    const Loan loan(const_cast<Operand*>(&on));
    const ashlar_handle u = add_part(const_cast<Field<double>*>(&on.u), loan.handle());
    const ashlar_operand shown{loan.handle(), on.level, view_of(u, Kind::field, {}, true)};
    after_routine(routine(context, &shown));
}

Preconditioner::Function function_of(ashlar_correction_routine routine, void* context) {
    return [=](const std::vector<Field<double>>& residual, std::vector<Field<double>>& correction) {
        std::list<Loan> loans;
        std::vector<ashlar_handle> given;
        std::vector<ashlar_handle> wanted;
        for (std::size_t level = 0; level < residual.size(); ++level) {
            given.push_back(view_of(loans.emplace_back(const_cast<Field<double>*>(&residual[level])).handle(),
                                    Kind::field, {}, true));
            wanted.push_back(loans.emplace_back(&correction[level]).handle());
        }
        after_routine(routine(context, int(given.size()), given.data(), wanted.data()));
    };
}

Preconditioner preconditioner_of(const ashlar_preconditioner& given) {
    if (given.has_equation && given.routine != nullptr)
        refuse("preconditioner", "has both an equation and a routine; give one or the other");
    if (!given.has_equation && (given.direct_solver != 0 || given.walls != 0))
        refuse("preconditioner", "has a direct solver or walls, but no equation");
    if (!given.has_equation)
        return given.routine != nullptr ? Preconditioner::function(function_of(given.routine, given.context))
                                        : Preconditioner();
    Preconditioner made = Preconditioner::cycle(equation_of(&given.equation));
    if (given.walls != 0)
        made.walls =
            visit_values({given.walls, "walls"}, Use::read, [](const auto* field) { return field->spec().boundaries; });
    if (const Handle direct{given.direct_solver, "direct_solver"}; direct.value != 0)
        made.direct = std::shared_ptr<DirectSolver>(keeper_of(direct), &object_of<DirectSolver>(direct));
    return made;
}

Operator operator_of(const ashlar_operator* left) {
    const ashlar_operator given = required(NAMED(left));
    required(Named{given.apply, "apply"});
    Operator made{[given](Operand& on) { show_operand(given.apply, given.context, on); },
                  preconditioner_of(given.preconditioner), GIVEN(given, ghosts).value_or(1)};
    if (given.linearise != nullptr)
        made.linearise = [given](const Operand& on) { show_operand(given.linearise, given.linearise_context, on); };
    return made;
}

}  // namespace

int ashlar_operand_result(ashlar_handle operand, ashlar_handle* field) {
    return guarded(__func__,
                   [&] { required(NAMED(field)) = add_part(&object_of<Operand>(NAMED(operand)).result(), operand); });
}

int ashlar_operand_flux(ashlar_handle operand, int axis, ashlar_handle* field) {
    return guarded(__func__,
                   [&] { required(NAMED(field)) = add_part(&object_of<Operand>(NAMED(operand)).flux(axis), operand); });
}

int ashlar_own_operator_solve(const ashlar_operator* left, const ashlar_unknown* u, ashlar_handle rhs,
                              const ashlar_solve_options* options, ashlar_solve_report* report) {
    return guarded(__func__, [&] {
        run_solve(options, report, [&](const SolveOptions& chosen) {
            return solve(operator_of(left), unknown_of<double>(NAMED(u)), fields_of<const double>(NAMED(rhs)), chosen);
        });
    });
}

int ashlar_own_operator_solve_nonlinear(const ashlar_operator* left, const ashlar_unknown* u, ashlar_handle rhs,
                                        const ashlar_solve_options* options, ashlar_solve_report* report) {
    return guarded(__func__, [&] {
        run_solve(options, report, [&](const SolveOptions& chosen) {
            return solve_nonlinear(operator_of(left), unknown_of<double>(NAMED(u)), fields_of<const double>(NAMED(rhs)),
                                   chosen);
        });
    });
}

int ashlar_own_operator_apply(const ashlar_operator* left, const ashlar_unknown* u, ashlar_handle result) {
    return guarded(__func__, [&] {
        ashlar::apply(operator_of(left), unknown_of<const double>(NAMED(u)), fields_of<double>(NAMED(result)));
    });
}
