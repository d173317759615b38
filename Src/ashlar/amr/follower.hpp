#pragma once

#include "ashlar/amr/hierarchy.hpp"
#include "ashlar/mesh/field.hpp"

namespace ashlar {

namespace detail::inline mesh {
struct GhostFill;
}

namespace detail::inline amr {
class FirstStepChecks;
}

/// A field that a Follower has on each level, for checkpoints.
struct SavedField {
    /// `on_level(int)` returns a reference to the `Field<T>` of that level, which was made from `spec`. Its valid
    /// points are saved, and come back with stale ghosts.
    template <class OnLevel>
    SavedField(FieldSpec given, OnLevel on_level)
        : spec(std::move(given)),
          type(detail::value_type_of<typename std::remove_reference_t<decltype(on_level(0))>::Value>),
          on(std::move(on_level)) {}

    /// @cond LIBRARY
    FieldSpec spec;
    ValueType type;
    std::function<FieldBase&(int level)> on;
    /// If set, it is called for a level whose ghosts were fresh when it was saved.
    std::function<void(int level)> fill_ghosts{};
    /// If set, it is called when the other fields have been restored from a checkpoint that lacks this one.
    std::function<void()> make_up{};
    /// @endcond
};

/// Anything that lives on a hierarchy's levels and must follow what happens to them. To make one, override the private
/// virtual functions, which the hierarchy calls on all ranks, for each follower in order of construction.
class Follower {
public:
    Follower(const Follower&) = delete;
    Follower& operator=(const Follower&) = delete;
    virtual ~Follower();

    [[nodiscard]] const Hierarchy& hierarchy() const { return hierarchy_; }

    /// The widest ghost layer that it needs interpolated, which sets how deeply levels nest.
    [[nodiscard]] virtual Index ghosts() const = 0;

protected:
    /// Throws if the hierarchy is built already.
    explicit Follower(Hierarchy hierarchy);

private:
    friend class Hierarchy;
    friend struct detail::HierarchyState;
    friend class detail::FirstStepChecks;

    /// `level` is new or has new boxes, and is about to be initialised.
    virtual void make_level(const Level& level) = 0;
    /// `level` is new or has new boxes. The levels below are up to date.
    virtual void remake_level(const Level& level) = 0;
    /// The finest level is about to go.
    virtual void remove_finest_level() = 0;
    /// The levels from `base` up have their final boxes.
    virtual void finish_regrid(int /*base*/) {}
    /// The window is about to move, so that level 0 has this geometry. Unless this is overridden, that is refused.
    virtual void prepare_shift(const Geometry& coarsest) const;
    /// It has moved: `level` has a new layout of the same boxes, and its cell i covers the space of the old cell
    /// i + `cells`. The levels below are up to date, and `finish_regrid` follows.
    virtual void shift_level(const Level& level, Index /*cells*/) { remake_level(level); }
    /// Appends what this rank's part of `level` costs beyond its cells.
    virtual void add_costs(const Level& /*level*/, const Tiling& /*tiling*/, std::vector<TileCost>& /*costs*/) const {}
    /// @cond LIBRARY
    /// The program is about to read `level` with its ghosts, for a step or else to tag it. All share one exchange.
    virtual void add_ghost_fills(const Level& /*level*/, bool /*for_step*/, std::vector<detail::GhostFill>& /*fills*/) {
    }
    /// `level` has been made and initialised.
    virtual void finish_level(const Level& /*level*/) {}
    /// `level` has just begun its first step. Marks the values that the program must write.
    virtual void poison_new_values(const Level& /*level*/) {}
    /// That step is over. Throws if any of them is still marked.
    virtual void require_written(const Level& /*level*/) const {}
    /// @endcond
    /// The clock of `level` is about to move on.
    virtual void begin_step(const Level& level) = 0;
    /// The level above `coarse` has caught up with it.
    virtual void synchronise(const Level& coarse) = 0;
    /// Returns a function that restores its present state, which is called after the levels have been restored. That is
    /// empty if it has no state.
    virtual std::function<void()> savepoint() { return {}; }
    /// What checkpoints hold of it, under the specs' names. It is asked before there are levels, too. Numbers belong
    /// in `Hierarchy::declare_value`. Unless this is overridden, if only to return nothing, checkpoints are refused.
    virtual std::vector<SavedField> saved_fields();
    /// A checkpoint has been read: `make_level` has been called for each level, and all saved fields have their values.
    virtual void after_restart() {}

    Hierarchy hierarchy_;
};

}  // namespace ashlar
