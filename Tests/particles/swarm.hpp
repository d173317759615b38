#pragma once

// A species with some attributes of each type, and the kernels that several tests need.

#include "ashlar/particles/cell_of.hpp"
#include "ashlar/particles/shape.hpp"
#include "ashlar/particles/species.hpp"
#include "support/hierarchies.hpp"

namespace ashlar::test {

/// From 0 to 1, with all digits.
inline double chance(Dice& dice) { return (dice.bits() + dice.bits() * 0x1p-32) * 0x1p-32; }

/// The B-spline, by its recurrence, at a distance in cells.
inline long double spline(Shape shape, long double distance) {
    const int width = int(shape);
    if (width == 1) return distance >= -0.5L && distance < 0.5L ? 1 : 0;
    if (2 * std::abs(distance) > width) return 0;
    const auto lower = Shape(width - 1);
    return ((width / 2.0L + distance) * spline(lower, distance + 0.5L) +
            (width / 2.0L - distance) * spline(lower, distance - 0.5L)) /
           (width - 1);
}

/// Anywhere in the domain.
Point random_position(Dice& dice, const Geometry& geometry);

/// The rows that all ranks have of `species`, in order of identifier. Collective.
ParticleTable gathered_rows(const Species& species, const ParticleTable& mine);
inline ParticleTable everyone_of(const Species& species) { return gathered_rows(species, species.to_host()); }

struct Swarm {
    /// Fields may be added to the hierarchy before it is built.
    explicit Swarm(const Geometry& geometry, const AmrSettings& settings = {},
                   SpeciesSpec spec = {.walls = WallAction::reflect});

    /// All ranks give the same; each hands in a share. `fill(table, row, n)` sets the attributes of the nth.
    using Filler = std::function<void(ParticleTable&, std::int64_t row, int n)>;
    void create(const std::vector<Point>& positions, const Filler& fill = {});
    /// With random positions, weights from 0.5 to 1.5, and velocities of up to `speed`.
    void create_at_random(Dice& dice, int count, double speed = 0);

    /// By `time` times the velocities.
    void drift(double time = 1, std::optional<int> level = {});
    std::int64_t remove_every(int nth);
    void deposit(AmrField<double>& density, Shape shape = Shape::linear) const;

    /// From all ranks, in order of identifier. Collective.
    [[nodiscard]] ParticleTable everyone() const { return everyone_of(species); }
    [[nodiscard]] ParticleTable from_all_ranks(const ParticleTable& mine) const { return gathered_rows(species, mine); }
    /// Whether each of this rank's particles is in the domain, and in the finest box that holds its cell.
    [[nodiscard]] testing::AssertionResult is_in_place() const;

    Hierarchy hierarchy;
    Species species;
    Attribute<double> vx = species.add_attribute("vx", Along{0});
    Attribute<double> vy = species.add_attribute("vy", Along{1});
    Attribute<float> vz = species.add_attribute<float>("vz", Along{2});
    Attribute<double> weight = species.add_attribute("weight");
    Attribute<int> label = species.add_attribute<int>("label");
};

}  // namespace ashlar::test
