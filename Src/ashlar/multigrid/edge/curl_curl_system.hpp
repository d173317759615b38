#pragma once

#include "ashlar/linear/krylov/system.hpp"
#include "ashlar/multigrid/edge/edge_mesh.hpp"
#include "ashlar/multigrid/equations.hpp"

namespace ashlar::detail::inline multigrid {

/// The weights of a plain mesh with constant coefficients, which need no reading.
struct SameWeight {
    double value;

    ASHLAR_INLINE SameWeight operator[](int /*box*/) const { return *this; }
    ASHLAR_INLINE double operator()(Index /*point*/, int /*axis*/) const { return value; }
};

/// The CurlCurl equation on an EdgeMesh, which is symmetric on any hierarchy. Each edge's equation is weighted by its
/// share of a cell's volume.
class CurlCurlSystem final : public System {
public:
    /// Collective.
    CurlCurlSystem(const CurlCurl& equation, EdgeStacks stacks);

    /// Turns to an unknown with the same layouts and walls, and to its right-hand side. Collective.
    void take_data(EdgeStacks stacks, const EdgeFields<const double>& rhs);
    /// Into the unknown. Collective.
    void store(const DoubleVector& values) const;
    /// As `ashlar::apply`. Collective.
    void store_left_side(const EdgeFields<double>& result);

    [[nodiscard]] const EdgeMesh& mesh() const { return mesh_; }
    [[nodiscard]] const EdgeCoefficient& alpha() const { return alpha_; }
    [[nodiscard]] const EdgeCoefficient& beta() const { return beta_; }
    /// Calls `use` with the weights of a level's faces and those of its edges: views, or each a SameWeight.
    template <class Use>
    void with_weights(int level, const Use& use) const {
        if (faces_.empty()) return use(SameWeight{*alpha_.number()}, SameWeight{*beta_.number()});
        use(faces_[level].views(faces_[level].ghosts()), edges_[level].views(edges_[level].ghosts()));
    }

    [[nodiscard]] DoubleVector make_vector() const override;
    double load_guess(DoubleVector& u) const override;
    [[nodiscard]] double unit() const override { return unit_; }
    [[nodiscard]] bool has_mass_term() const override { return false; }
    [[nodiscard]] const char* advice() const override;
    void require_finite_source() const override;
    void impose_walls(DoubleVector& u) override { mesh_.impose_walls(u); }
    void synchronise(DoubleVector& values) override;
    using System::residual;
    void residual(DoubleVector& u, DoubleVector& r) override;
    void residual(DoubleVector& u, double scale, FloatVector& r, Reduction& largest) override;
    double largest_source(const DoubleVector* /*u*/) override { return norm_max(sources_); }

private:
    void load_below();
    void load_sources(std::vector<LevelValues> rhs);
    void store(const DoubleVector& values, int axis, const Fields<double>& to, const char* role) const;
    /// Calls `store(level, body)` with the body that gives the residuals of each level.
    template <class Store>
    void find_residuals(DoubleVector& u, const Store& store);

    EdgeStacks stacks_;
    EdgeMesh mesh_;
    EdgeCoefficient alpha_;
    EdgeCoefficient beta_;
    double unit_ = 1;
    DoubleVector faces_;  // both are empty if all weights are the same
    DoubleVector edges_;
    std::vector<LevelValues> rhs_;
    DoubleVector sources_;
    std::optional<Field<double>> below_;
    DoubleVector restricted_;  // by each level but the coarsest: the residuals of its hanging edges, and zero elsewhere
};

}  // namespace ashlar::detail::inline multigrid
