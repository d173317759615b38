#pragma once

#include "ashlar/multigrid/cell/cell_problem.hpp"

namespace ashlar::detail::inline multigrid {

/// The viscous equation, whose flux is the stress. Its beta is eta. The components are coupled, and so solved together.
class StressProblem final : public CellProblem {
public:
    StressProblem(const Equation& equation, Stack unknown, const Fields<const double>* given_rhs);

    [[nodiscard]] std::vector<Part> parts() const override { return {{0, stack.components()}}; }
    void residual(const Operand& on, const Shifts& shifts, Field<double>& r) const override;
    void residual(const Operand& on, const Shifts& shifts, double scale, Field<float>& r,
                  Reduction& largest) const override;
    void record_fluxes(const Operand& on, const FluxSheets& sheets, const PackedWorkList& cells) const override;
    void fluxes(const Operand& on, int axis, Field<double>& faces) const override;
    [[nodiscard]] Stiffening stiffening(int component) const override {
        return {directions ? 0 : Index::unit(component), kappa[component]};
    }
    [[nodiscard]] bool reads_edges() const override { return true; }

    std::vector<LevelValues> kappa;  ///< on the faces of each axis

private:
    [[nodiscard]] double largest_beta(int axis) const override { return beta[axis].largest() + kappa[axis].largest(); }
};

}  // namespace ashlar::detail::inline multigrid
