#pragma once

#include "ashlar/multigrid/node/node_mesh.hpp"
#include "ashlar/multigrid/setup/discretisation.hpp"
#include "ashlar/multigrid/setup/wall_table.hpp"

namespace ashlar::detail::inline multigrid {

/// The Poisson equation for an unknown on nodes.
class NodeProblem final : public Problem {
public:
    NodeProblem(const Equation& equation, Stack unknown, const Fields<const double>* given_rhs);

    [[nodiscard]] std::unique_ptr<Discretisation> discretise(Part part) const override;
    void store_fluxes(const Fields<double>& faces) const override;

    LevelValues beta;  ///< on cells

private:
    [[nodiscard]] double largest_beta(int /*axis*/) const override { return beta.largest(); }
};

/// That equation on a NodeMesh, which is symmetric on any hierarchy. Its stencil has 27 points; the cycle
/// sees the 7 that integrating by corners would give. On a mesh that is not uniform, or has a body, it has just those:
/// see DualCells.
class NodeDiscretisation final : public Discretisation {
public:
    NodeDiscretisation(const NodeProblem& problem, Part part);

    void take_data() override;
    [[nodiscard]] DoubleVector make_vector() const override;
    void impose_walls(DoubleVector& u) override;
    void synchronise(DoubleVector& values) override;
    double mean(DoubleVector& values, int component) override;
    void find_volumes(int level, Field<float>& shares) const override;
    [[nodiscard]] const FloatVector* partial_volumes() const override { return is_uniform() ? &volumes_ : nullptr; }
    void residual(DoubleVector& u, DoubleVector& r) override;
    void residual(DoubleVector& u, double scale, FloatVector& r, Reduction& largest) override;
    double largest_source(const DoubleVector* u) override;
    [[nodiscard]] std::vector<double> jacobi_weights() const override;
    [[nodiscard]] const FloatVector* jacobi_diagonal() const override { return is_uniform() ? &stiffness_ : nullptr; }
    [[nodiscard]] bool is_held(int level, int /*component*/) const override { return walls_[level].holds_somewhere(0); }
    [[nodiscard]] StencilSizes stencil_sizes(int level, int component) const override;
    LevelStencil assemble_stencil(int level, Part components) override;
    void restrict_level(const Field<float>& fine, Field<float>& coarse, Field<float>& spare, double diffusion) override;
    void prolong(int level, const Field<float>& coarse, Field<float>& fine) override;

private:
    [[nodiscard]] bool is_uniform() const { return !has_edge_couplings(stack().layout(0)); }
    /// Calls `store(level, body)` with the body that gives the residuals of each level.
    template <class Store>
    void find_residuals(DoubleVector& u, const Store& store);

    const NodeProblem& problem_;
    NodeMesh mesh_;
    DoubleVector rhs_;
    std::vector<WallTable> walls_;
    DoubleVector beta_;
    DoubleVector couplings_;  // if it `has_edge_couplings`
    double total_volume_;
    DoubleVector wall_terms_;
    FloatVector volumes_;    // zero at a node that is not an unknown
    FloatVector stiffness_;  // the most outflow that values no larger than 1 can cause
    // Between each level and the one above: the outflow of the hanging nodes, and what the coarser nodes get of it.
    // Both are zero elsewhere.
    DoubleVector restricted_;
    DoubleVector received_;
};

}  // namespace ashlar::detail::inline multigrid
