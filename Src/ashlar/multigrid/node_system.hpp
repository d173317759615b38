#pragma once

#include "ashlar/multigrid/node_mesh.hpp"
#include "ashlar/multigrid/system.hpp"
#include "ashlar/multigrid/wall_table.hpp"

namespace ashlar::detail {

/// The Poisson equation on a NodeMesh, which is symmetric on any hierarchy. Its stencil has 27 points; the cycle
/// sees the 7 that integrating by corners would give.
class NodeSystem final : public System {
public:
    NodeSystem(const Problem& problem, Part part);

    void take_data() override;
    void impose_walls(Wide& u) override;
    void synchronise(Wide& values) override;
    double mean(Wide& values, int component) override;
    void find_volumes(int level, Field<float>& shares) const override;
    void residual(Wide& u, Wide& r) override;
    double residual(Wide& u, double scale, Narrow& r) override;
    double largest_source(const Wide* u) override;
    [[nodiscard]] std::vector<double> jacobi_weights() const override;
    void add_jacobi_step(double weight, const Narrow& r, Narrow& correction) override;
    [[nodiscard]] bool is_held(int level, int /*component*/) const override { return walls_[level].holds_somewhere(); }
    Description describe(int level, int component) override;
    void hand_down(const Field<float>& fine, Field<float>& r, Field<float>& coarse) override;
    void hand_up(int level, const Field<float>& coarse, Field<float>& fine) override;

private:
    /// What flows out of each node's volume.
    Wide outflows(Wide& u);

    NodeMesh mesh_;
    Wide rhs_;
    std::vector<WallTable> walls_;
    Wide beta_;
    Wide wall_terms_;
    Wide volumes_;    // zero at a node that is not an unknown
    Wide stiffness_;  // the most outflow that values no larger than 1 can cause
};

}  // namespace ashlar::detail
