#pragma once

#include <memory>

#include "ashlar/amr/follower.hpp"
#include "ashlar/amr/hierarchy.hpp"
#include "ashlar/base/support/shared.hpp"
#include "ashlar/mesh/access.hpp"
#include "ashlar/mesh/exchange/ghost_fill.hpp"

namespace ashlar {

namespace detail::inline mesh {
template <class T>
struct Blend;
template <class T>
class CopySource;
}  // namespace detail::inline mesh

namespace detail::inline amr {
class FluxRegister;
class OutflowTally;
}  // namespace detail::inline amr

/// A field on every level of a hierarchy, at two times. From its spec alone it follows regrids, fills its ghosts
/// from the level below, and is averaged down; fluxes given to `apply_fluxes` or `record_fluxes` are corrected.
/// It starts as zero. A regrid replaces the Fields of the levels that it changes.
template <FieldValue T = double>
class AmrField final : public Follower {
public:
    /// Throws if the hierarchy is built already, the spec makes no sense, or it has ghosts beyond a wall that has no
    /// boundary. Collective.
    AmrField(const Hierarchy& hierarchy, FieldSpec spec);
    ~AmrField() override;

    [[nodiscard]] const FieldSpec& spec() const { return spec_; }
    /// Those of its spec, and more if its interpolation reaches further than one coarse cell.
    [[nodiscard]] Index ghosts() const override;

    /// The values at the level's `time`. Once a step has begun they are for the program to write. Throws if there is no
    /// such level.
    [[nodiscard]] Field<T>& operator[](int level);
    [[nodiscard]] const Field<T>& operator[](int level) const;
    /// The values at the level's `old_time`, with their ghosts filled if the field is `prefilled`. Throws until a step
    /// has begun on the level's present boxes. A field that does not evolve gives its only values.
    [[nodiscard]] const Field<T>& old(int level) const;

    /// Fills all ghosts of `(*this)[level]`, at its own time (see FieldBase). Throws if it or the level below has no
    /// values at that time. Collective.
    void fill_ghosts(int level);
    /// The same for every level, coarsest first. Collective.
    void fill_ghosts();
    /// Fills the ghosts of `values`, which stand for this field at `time`, such as a stage, by this field's boundaries
    /// and interpolation. The level below is interpolated linearly to that time, which must lie within its latest step.
    /// Throws unless `values` has the layout, centring and components of the level's own. Collective.
    void fill_ghosts(int level, Field<T>& values, double time) const;
    /// The same with `below` standing for the level below. Collective.
    void fill_ghosts(int level, Field<T>& values, double time, const Field<T>& below) const;

    /// From now on, adds up for each component what the fluxes that are applied or recorded carry out through the
    /// walls. That and the field's integral then have a constant sum. Checkpoints keep it. Call it on all ranks. The
    /// totals that it returns live as long as the hierarchy, and are up to date whenever all levels have synchronised.
    const std::vector<double>& track_outflow();

    /// Sets all points of the Field that it is given, which is of this field's spec and starts as zero.
    using ComputeFunction = std::function<void(const Level&, Field<T>&)>;
    /// From now on, cells that a level gains get what `compute` gives them, in place of interpolated values; the others
    /// keep theirs. It also runs after a level is initialised, and at a restart that lacks the field. It may read the
    /// fields declared before this one. Call it on all ranks, before the hierarchy is built, or else it throws.
    void compute_new_cells(ComputeFunction compute);

    /// What `synchronise` is to add to the cells of `coarse` beside the level above, for the fluxes that have been
    /// applied or recorded so far; zero in the other cells. Throws unless that level exists, and the field is of reals
    /// on cells. Collective.
    [[nodiscard]] Field<double> flux_mismatch(int coarse);
    /// The same, for a program that makes the correction itself: `synchronise` then does not, and until the next step
    /// of `coarse` no further fluxes are recorded between the two. Collective.
    [[nodiscard]] Field<double> take_flux_mismatch(int coarse);

    /// @cond LIBRARY
    /// Null unless it is tracked.
    [[nodiscard]] detail::OutflowTally* outflow() const { return outflow_.get(); }

    /// What `fill_ghosts` has to do, with the level below taken from `below` if that is given. Collective.
    [[nodiscard]] detail::GhostFill plan_fill(int level, Field<T>& values, double time,
                                              std::shared_ptr<const detail::CopySource<T>> below = {}) const;
    /// The register between `coarse` and the level above, made on first use in a step; null once the program has taken
    /// the mismatch. Collective.
    [[nodiscard]] detail::FluxRegister* flux_register(int coarse);
    /// The values that go with `filled`, for its boundary function, with their ghosts. Collective.
    [[nodiscard]] const Field<T>& values_beside(const FieldBase& filled) const;
    /// Gives the values of a level at a time within its latest step.
    using DenseOutput = std::function<std::shared_ptr<const detail::CopySource<T>>(double time)>;
    /// Until `level` is written again, the steps of the level above begin with ghosts from this.
    void set_dense_output(int level, DenseOutput dense);
    /// Whether the latest step of `level` did so.
    [[nodiscard]] bool began_with_dense_output(int level) const;
    /// Makes it a component of a vector, before the hierarchy is built. Null undoes that.
    void set_vector(const std::array<AmrField*, 3>* components, int axis, detail::VectorPart::Finish finish) {
        part_ = {components, axis, finish};
    }
    /// The valid values of `level` at a time within its latest step.
    [[nodiscard]] detail::Blend<T> at_time(int level, double time) const;
    /// @endcond

private:
    struct LevelState;

    void make_level(const Level& level) override;
    void finish_level(const Level& level) override;
    void remake_level(const Level& level) override { carry_over(level, {}); }
    void prepare_shift(const Geometry& /*coarsest*/) const override {}
    void shift_level(const Level& level, Index cells) override { carry_over(level, cells); }
    void remove_finest_level() override;
    void add_costs(const Level& level, const Tiling& tiling, std::vector<TileCost>& costs) const override;
    void add_ghost_fills(const Level& level, bool for_step, std::vector<detail::GhostFill>& fills) override;
    void begin_step(const Level& level) override;
    void poison_new_values(const Level& level) override;
    void require_written(const Level& level) const override;
    void synchronise(const Level& coarse) override;
    std::function<void()> savepoint() override;
    std::vector<SavedField> saved_fields() override;

    void require_corrected(int coarse) const;
    void carry_over(const Level& level, Index shift);
    [[nodiscard]] FieldSpec spec_on(int level) const;
    [[nodiscard]] detail::GhostFill plan_fill(int level, Field<T>& values, double time,
                                              const std::function<detail::Blend<T>()>& below,
                                              std::shared_ptr<const detail::CopySource<T>> owned) const;
    [[nodiscard]] Field<T> fresh_values(const Level& level) const;
    void install(const Level& level, Field<T> values);
    [[nodiscard]] LevelState& state(int level) const;

    FieldSpec spec_;
    std::vector<detail::Shared<LevelState>> levels_;
    detail::Shared<detail::OutflowTally> outflow_;
    ComputeFunction compute_;
    detail::VectorPart part_;
};

/// `fills` for `field[level]`, with the ghosts from the level below too. The launch becomes collective.
template <FieldValue T>
detail::FieldAccess<const T> fills(AmrField<T>& field, const Level& level, Reach reach);
/// The same for the old values, of a field that is not `prefilled`.
template <FieldValue T>
detail::FieldAccess<const T> fills_old(AmrField<T>& field, const Level& level, Reach reach);

/// A hash of the valid values on all levels, independent of boxes, ranks and threads. Collective.
template <FieldValue T>
std::uint64_t digest(const AmrField<T>& field);

}  // namespace ashlar
