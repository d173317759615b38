#pragma once

#include "ashlar/linear/krylov/approximate_inverse.hpp"
#include "ashlar/multigrid/cycle/cycle.hpp"
#include "ashlar/multigrid/cycle/level_stencils.hpp"

namespace ashlar::detail::inline multigrid {

/// A V-cycle on each level in turn, from the coarsest, each starting from the correction of the one below. It leaves
/// out what couples the components.
class Multigrid final : public ApproximateInverse {
public:
    explicit Multigrid(LevelStencils& equations);

    [[nodiscard]] bool is_singular(int component) const override { return singular_[component]; }
    [[nodiscard]] FloatVector make_values() const override;
    bool apply(Form form, FloatVector& r, FloatVector& correction, FloatVector& spare) override;

private:
    [[nodiscard]] Sweeps sweeps_for(Form form, int level) const;

    LevelStencils& equations_;
    std::vector<std::vector<Cycle>> cycles_;  // for each level: one for all components, or else one for each
    std::vector<bool> singular_;
    std::vector<double> diffusion_;  // for each level: the share of its diagonal that is not mass
    FloatVector sources_;            // copies of residuals that must be kept
};

}  // namespace ashlar::detail::inline multigrid
