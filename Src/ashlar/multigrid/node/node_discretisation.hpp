#pragma once

#include "ashlar/multigrid/node/node_mesh.hpp"
#include "ashlar/multigrid/setup/discretisation.hpp"
#include "ashlar/multigrid/setup/wall_table.hpp"

namespace ashlar::detail::inline multigrid {

/// The Poisson equation for an unknown on nodes.
class NodeProblem final : public Problem {
public:
    NodeProblem(const Equation& equation, Stack unknown, const Fields<const double>* given_rhs)
        : Problem(equation, std::move(unknown), given_rhs),
          beta(LevelValues::of_coefficient(stack, equation.beta, Centring::cell(), "beta")) {}

    [[nodiscard]] std::unique_ptr<Discretisation> discretise(Part part) const override;
    void store_fluxes(const Fields<double>& faces) const override;

    LevelValues beta;  ///< on cells

private:
    [[nodiscard]] double largest_beta(int /*axis*/) const override { return beta.largest(); }
};

/// That equation on a NodeMesh, which is symmetric on any hierarchy. Its stencil has 27 points; the cycle
/// sees the 7 that integrating by corners would give.
class NodeDiscretisation final : public Discretisation {
public:
    NodeDiscretisation(const NodeProblem& problem, Part part);

    void take_data() override;
    void impose_walls(DoubleVector& u) override;
    void synchronise(DoubleVector& values) override;
    double mean(DoubleVector& values, int component) override;
    void find_volumes(int level, Field<float>& shares) const override;
    void residual(DoubleVector& u, DoubleVector& r) override;
    double residual(DoubleVector& u, double scale, FloatVector& r) override;
    double largest_source(const DoubleVector* u) override;
    [[nodiscard]] std::vector<double> jacobi_weights() const override;
    void add_jacobi_step(double weight, const FloatVector& r, FloatVector& correction) override;
    [[nodiscard]] bool is_held(int level, int /*component*/) const override { return walls_[level].holds_somewhere(); }
    LevelStencil assemble_stencil(int level, int component) override;
    void restrict_level(const Field<float>& fine, Field<float>& r, Field<float>& coarse) override;
    void prolong(int level, const Field<float>& coarse, Field<float>& fine) override;

private:
    /// What flows out of each node's volume.
    DoubleVector outflows(DoubleVector& u);

    const NodeProblem& problem_;
    NodeMesh mesh_;
    DoubleVector rhs_;
    std::vector<WallTable> walls_;
    DoubleVector beta_;
    DoubleVector wall_terms_;
    DoubleVector volumes_;    // zero at a node that is not an unknown
    DoubleVector stiffness_;  // the most outflow that values no larger than 1 can cause
};

}  // namespace ashlar::detail::inline multigrid
