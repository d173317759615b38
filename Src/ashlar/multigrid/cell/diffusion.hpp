#pragma once

#include "ashlar/multigrid/cell/cell_problem.hpp"

namespace ashlar::detail::inline multigrid {

/// The Poisson and Helmholtz equations, whose flux is `-b beta grad u`.
class DiffusionProblem final : public CellProblem {
public:
    DiffusionProblem(const Equation& equation, Stack unknown, const Fields<const double>* given_rhs);

    void residual(const Operand& on, const Shifts& shifts, Field<double>& r) const override;
    void residual(const Operand& on, const Shifts& shifts, double scale, Field<float>& r,
                  Reduction& largest) const override;
    void record_fluxes(const Operand& on, const FluxSheets& sheets, const PackedWorkList& cells) const override;
    void fluxes(const Operand& on, int axis, Field<double>& faces) const override;
    [[nodiscard]] Stiffening stiffening(int /*component*/) const override { return {0, zero_}; }
    [[nodiscard]] bool reads_edges() const override { return false; }

private:
    [[nodiscard]] double largest_beta(int axis) const override { return beta[axis].largest(); }

    LevelValues zero_;
};

}  // namespace ashlar::detail::inline multigrid
