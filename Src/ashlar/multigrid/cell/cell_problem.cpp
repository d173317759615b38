#include "ashlar/multigrid/cell/cell_problem.hpp"

#include "ashlar/multigrid/cell/cell_discretisation.hpp"
#include "ashlar/multigrid/cut/cut_discretisation.hpp"

namespace ashlar::detail::inline multigrid {

CellProblem::CellProblem(const Equation& equation, Stack unknown, const Fields<const double>* given_rhs,
                         const char* beta_name)
    : Problem(equation, std::move(unknown), given_rhs), beta(on_faces(equation.beta, beta_name)) {
    if (stack.layout(0).has_body()) cut.emplace(*this, beta);
}

void CellProblem::take_data(Stack unknown, const Fields<const double>& given_rhs) {
    Problem::take_data(std::move(unknown), given_rhs);
    if (cut) cut->weigh_sources(*this);
}

std::vector<LevelValues> CellProblem::on_faces(const Coefficient& given, const char* name) const {
    std::vector<LevelValues> by_axis;
    by_axis.reserve(3);
    for (int axis = 0; axis < 3; ++axis)
        by_axis.push_back(axis < stack.geometry(0).dimensions()
                              ? LevelValues::of_coefficient(stack, given, Centring::face(axis), name)
                              : LevelValues::of(stack, 0));
    return by_axis;
}

std::unique_ptr<Discretisation> CellProblem::discretise(Part part) const {
    if (cut) return std::make_unique<CutDiscretisation>(*this, part);
    return std::make_unique<CellDiscretisation>(*this, part);
}

void CellProblem::store_fluxes(const Fields<double>& faces) const {
    const int dimensions = stack.geometry(0).dimensions();
    for (int axis = 0; axis < dimensions; ++axis)
        stack.require(faces, Centring::face(axis), stack.components(), "the flux");
    for (const Part part : parts()) {
        const std::unique_ptr<Discretisation> made = discretise(part);
        auto& discretisation = static_cast<CellDiscretisation&>(*made);
        DoubleVector values = stack.values(part, "fluxes");
        discretisation.complete(values);
        for (int axis = 0; axis < dimensions; ++axis)
            stack.store(discretisation.fluxes(values, axis), part, faces, "the flux");
    }
}

void CellProblem::store_wall_fluxes(const Fields<double>& cells) const {
    if (!cut) return Problem::store_wall_fluxes(cells);
    stack.require(cells, Centring::cell(), stack.components(), "the flux");
    for (const Part part : parts()) {
        CutDiscretisation discretisation(*this, part);
        DoubleVector values = stack.values(part, "wall_fluxes");
        discretisation.complete(values);
        stack.store(discretisation.wall_fluxes(), part, cells, "the flux");
    }
}

}  // namespace ashlar::detail::inline multigrid
