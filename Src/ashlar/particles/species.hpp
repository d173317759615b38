#pragma once

#include <map>

#include "ashlar/amr/follower.hpp"
#include "ashlar/amr/hierarchy.hpp"
#include "ashlar/base/support/shared.hpp"
#include "ashlar/particles/table.hpp"
#include "ashlar/particles/tally.hpp"

namespace ashlar {

namespace detail::inline particles {
struct Population;
}

/// What a wall does to a particle that crosses it.
enum class WallAction : std::uint8_t {
    unset,    ///< crossing is an error
    reflect,  ///< mirrors its position, and reverses its attributes `Along` that axis
    absorb,   ///< takes it from the species
};

/// An action for each side that is not periodic, and for a body:
///
///     ParticleWalls(WallAction::reflect).on(Side::low(0), WallAction::absorb)
class ParticleWalls {
public:
    ParticleWalls(WallAction everywhere = WallAction::unset);

    /// Throws unless the axis is 0, 1 or 2.
    ParticleWalls& on(Side side, WallAction action);
    [[nodiscard]] WallAction at(Side side) const { return actions_[side.number()]; }

    /// A species needs this if its hierarchy has a body. Reflection there turns each vector of attributes: the first
    /// that are `Along` x, y and z make one, the second another, and so on.
    ParticleWalls& on_body(WallAction action);
    /// In place of that, for the body with this number. Throws if the action is `unset`.
    ParticleWalls& on_body(int number, WallAction action);
    /// @cond LIBRARY
    [[nodiscard]] WallAction at_body(int number) const;
    /// @endcond

private:
    std::array<WallAction, 6> actions_{};
    WallAction on_bodies_;
    std::map<int, WallAction> by_body_;
};

/// Everything about a species but its attributes.
struct SpeciesSpec {
    /// For errors and output: letters, digits and `_ . - + * ( ) [ ]`.
    std::string name{};
    ParticleWalls walls{};
    bool single_positions = false;  ///< floats rather than doubles
    bool keeps_absorbed = false;    ///< until `take_absorbed`
    std::int64_t first_id = 1;      ///< the lowest identifier that it gives out
    int cost = 4;                   ///< of a particle, in cells, for the load balance
    bool plotted = true;            ///< whether the plots of a Simulation show it unless told otherwise
};

/// Particles on a hierarchy. Each is kept in the box of the finest level that holds it: through its moves, across
/// walls and periodic sides, and through regrids. Their order in memory affects no result.
class Species final : public Follower {
public:
    /// Identifiers lie from 1 to this.
    static constexpr std::int64_t last_id = (std::int64_t{1} << 62) - 1;

    /// It has no particles yet. Throws if the hierarchy is built already, the spec makes no sense, or a cell of the
    /// finest level that may exist spans fewer than 256 of the positions that it can store. Collective.
    Species(const Hierarchy& hierarchy, SpeciesSpec spec);
    ~Species() override;

    [[nodiscard]] const SpeciesSpec& spec() const;
    [[nodiscard]] const std::vector<AttributeSpec>& attributes() const;
    /// Of all ranks, with no need for a message.
    [[nodiscard]] const Tally& tally() const;

    /// Gives every particle, now and later, one more value. It starts as zero. Throws if the name could not be a
    /// field's, is taken, is `id`, `cpu` or `species`, or starts with `position_`; or if absorbed particles are waiting
    /// to be taken. Collective.
    template <FieldValue T = double>
    Attribute<T> add_attribute(std::string name, Along along = {}) {
        const std::uint32_t tag = add_column(std::move(name), detail::value_type_of<T>, along);
        return {int(attributes().size()) - 1, tag};
    }

    /// An empty table with the present attributes.
    [[nodiscard]] ParticleTable make_table() const { return ParticleTable(attributes()); }
    /// Makes particles from each rank's `table`, numbered in order of rank and row. They may lie anywhere. Throws, and
    /// makes none, unless the levels are built and at one time, the tables have this species' attributes, and all
    /// positions are finite. Walls then act on those beyond them, and those within a body are removed. Collective.
    void create(const ParticleTable& table);

    /// This rank's particles, in order of identifier.
    [[nodiscard]] ParticleTable to_host() const;
    /// Those of one level.
    [[nodiscard]] ParticleTable to_host(int level) const;
    /// Those that walls have taken from this rank since the last call, where they would have gone, or where they met a
    /// body. Throws unless the species `keeps_absorbed`.
    [[nodiscard]] ParticleTable take_absorbed();

    /// Hands particles between levels after moves on single levels. Synchronising the hierarchy does that too. The
    /// levels must be at one time. Collective.
    void redistribute();

    /// How finely to sort.
    enum class Order : std::uint8_t { by_tile, by_cell };
    /// Puts neighbours together in memory. Sorting by tile happens by itself when it pays.
    void sort(Order order = Order::by_cell);

    [[nodiscard]] Index ghosts() const override { return 0; }

    /// @cond LIBRARY
    /// For the library's own kernels.
    [[nodiscard]] detail::Population& population() const { return *population_; }
    /// @endcond

private:
    std::uint32_t add_column(std::string name, ValueType type, Along along);

    void make_level(const Level& level) override;
    void remake_level(const Level& level) override { make_level(level); }
    void remove_finest_level() override;
    void prepare_shift(const Geometry& coarsest) const override;
    void shift_level(const Level& level, Index cells) override;
    void finish_regrid(int base) override;
    void add_costs(const Level& level, const Tiling& tiling, std::vector<TileCost>& costs) const override;
    void begin_step(const Level& /*level*/) override {}
    void synchronise(const Level& coarse) override;
    std::function<void()> savepoint() override;
    std::vector<SavedField> saved_fields() override { return {}; }  // checkpoints know particles

    detail::Shared<detail::Population> population_;
};

/// A hash of all particles' identifiers, positions and attributes, independent of boxes, ranks and order. Collective.
std::uint64_t digest(const Species& species);

}  // namespace ashlar
