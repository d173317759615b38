#pragma once

#include <array>

#include "ashlar/amr/runge_kutta.hpp"
#include "ashlar/base/support/shared.hpp"

namespace ashlar {

/// A vector on edges: for each axis, its component on the edges along that axis.
using EdgeVector = std::array<Field<double>, 3>;

/// A vector whose components live on faces and change only by a curl, such as a magnetic field under constrained
/// transport. Each cell's divergence then stays what it was: new fine cells get their parent's, and the coarse faces
/// beside a finer level are corrected for what its edges carried. Ghosts from a coarser level get their parent's too,
/// so the components have whole coarse cells of them, and filling those of one fills those of all.
///
/// In 1D and 2D the components along inactive axes are still there, on cells.
class FaceVector final : public Follower {
public:
    /// From a spec with no centring, that of the component along `axis`: `b_x` and so on. Throws if it has a centring,
    /// several components or names for them.
    static FieldSpec component_spec(FieldSpec spec, int axis);

    /// The components are made from those specs, and must outlive it. Throws if they are not such fields of one
    /// hierarchy, or that is built already. Collective.
    FaceVector(AmrField<double>& x, AmrField<double>& y, AmrField<double>& z);
    ~FaceVector() override;

    /// The component along `axis`, which must be 0, 1 or 2.
    [[nodiscard]] AmrField<double>& operator[](int axis) const;

    /// Of all components on every level, at the least cost. Collective.
    void fill_ghosts();

    /// Fields on the edges of a level, not yet written.
    [[nodiscard]] static EdgeVector make_edges(const Level& level);

    /// A whole step of dB/dt = -curl E, which is recorded for correction too. The level's step must have begun, and
    /// `edges` hold E on its layout. Collective.
    void apply_curl(const Level& level, const EdgeVector& edges);
    /// The same for the rates of one stage. The three components must be among the fields of its RungeKutta.
    /// Collective.
    void apply_curl(const Stage& stage, const EdgeVector& edges);
    /// The largest divergence on any level, times that level's least cell width, over the largest component.
    /// Collective.
    [[nodiscard]] double relative_divergence() const;

    [[nodiscard]] Index ghosts() const override { return 0; }

private:
    struct LevelState;

    void make_level(const Level& level) override;
    void remake_level(const Level& level) override { shift_level(level, 0); }
    void prepare_shift(const Geometry& /*coarsest*/) const override {}
    void shift_level(const Level& level, Index cells) override;
    void remove_finest_level() override;
    void begin_step(const Level& /*level*/) override {}
    void synchronise(const Level& coarse) override;
    std::function<void()> savepoint() override;
    std::vector<SavedField> saved_fields() override { return {}; }  // the components save themselves

    void record(const Level& level, double duration, const EdgeVector& edges);

    std::array<AmrField<double>*, 3> components_;
    std::vector<detail::Shared<LevelState>> levels_;
};

}  // namespace ashlar
