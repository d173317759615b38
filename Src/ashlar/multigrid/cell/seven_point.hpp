#pragma once

#include "ashlar/multigrid/cell/cell_problem.hpp"

namespace ashlar::detail::inline multigrid {

/// An equation that is given by the coefficients of its stencil. They say nothing of fluxes, so none are corrected
/// where levels meet.
class SevenPointProblem final : public CellProblem {
public:
    /// Collective.
    SevenPointProblem(const Equation& equation, Stack unknown, const Fields<const double>* given_rhs);

    [[nodiscard]] std::unique_ptr<Discretisation> discretise(Part part) const override;
    [[nodiscard]] double unit() const override { return unit_; }

    void residual(const Operand& on, const Shifts& shifts, Field<double>& r) const override;
    void residual(const Operand& on, const Shifts& shifts, double scale, Field<float>& r,
                  Reduction& largest) const override;
    void record_fluxes(const Operand& /*on*/, const FluxSheets& /*sheets*/,
                       const PackedWorkList& /*cells*/) const override {}
    void fluxes(const Operand& on, int axis, Field<double>& faces) const override;
    [[nodiscard]] Stiffening stiffening(int /*component*/) const override { return {0, alpha}; }
    [[nodiscard]] bool reads_edges() const override { return false; }

    /// For each level, with the ghosts that it covers.
    DoubleVector coefficients;

private:
    [[nodiscard]] double largest_beta(int /*axis*/) const override { return 1; }

    double unit_ = 1;
};

}  // namespace ashlar::detail::inline multigrid
