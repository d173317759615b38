#pragma once

#include "ashlar/multigrid/cycle/multigrid.hpp"
#include "ashlar/multigrid/edge/interface_steps.hpp"

namespace ashlar::detail::inline multigrid {

/// The preconditioner of CurlCurl: four cycles of scalar equations, after Hiptmair and Xu (2007).
///
/// On a field with no divergence, curl curl is minus the Laplacian of each component, so a cycle of each gives that
/// part of the correction. Gradients have no curl, and meet only beta; a cycle for a potential on nodes puts them
/// right.
class EdgeCycles final : public ApproximateInverse {
public:
    /// The equations must outlive it. Collective.
    explicit EdgeCycles(const CurlCurlSystem& equations);
    ~EdgeCycles() override;

    [[nodiscard]] bool is_singular(int /*component*/) const override { return false; }
    [[nodiscard]] FloatVector make_values() const override { return components_.make_values(); }
    bool apply(Form form, FloatVector& r, FloatVector& correction, FloatVector& spare) override;

private:
    void find_divergence(FloatVector& r, FloatVector& correction);
    void add_gradient(FloatVector& correction);

    const CurlCurlSystem& equations_;
    std::unique_ptr<LevelStencils> component_stencils_;
    std::unique_ptr<LevelStencils> potential_stencils_;
    Multigrid components_;
    Multigrid potential_;
    InterfaceSteps interfaces_;
    FloatVector divergence_;
    FloatVector phi_;
    FloatVector spare_;
};

}  // namespace ashlar::detail::inline multigrid
