// The particles of each cell, and the neighbours of another species.

#include "ashlar/particles/for_each_particle_cell.hpp"
#include "ashlar/particles/neighbours.hpp"
#include "particles/swarm.hpp"

namespace ashlar::test {
namespace {

struct Mixture {
    Mixture(Dice& dice, int seed, int max_level)
        : swarm(random_geometry(dice, 5), random_settings(dice, max_level)),
          others(swarm.hierarchy, {.name = "others", .walls = WallAction::reflect}) {
        swarm.hierarchy.build({}, tagger(random_tags(seed, 2)));
        swarm.create_at_random(dice, seed % 4 == 0 ? 600 : 120, 3);
        swarm.drift();
        ParticleTable table = others.make_table();
        for (int n = 0; n < 80; ++n) {
            const Point place = random_position(dice, swarm.hierarchy.coarsest_geometry());
            if (runtime().ranks().is_root()) table.add(place);
        }
        others.create(table);
    }

    Swarm swarm;
    Species others;
};

struct ListMates {
    Attribute<int> label;
    Attribute<double> weight;

    ASHLAR_INLINE void operator()(ParticleCell cell, CellParticles<Particle> own,
                                  CellParticles<ConstParticle> others) const {
        std::uint64_t hash = Box{-512, 511}.ordinal(cell.index) + cell.level;
        for (const ConstParticle p : own) hash = mix_bits(hash + p.id());
        for (int n = 0; n < others.size(); ++n) hash = mix_bits(hash - others[n].id());
        for (const Particle p : own) {
            p[label] = int(hash >> 33);
            p[weight] = cell.volume;
        }
    }
};

TEST(ParticleCells, HoldThoseOfTwoSpeciesInOrderOfIdentifier) {
    for (int seed = 0; seed < 12; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice(seed);
        Mixture mixture(dice, seed, seed % 3);
        Swarm& swarm = mixture.swarm;
        for_each_particle_cell("list", updates(swarm.species), reads(mixture.others),
                               ListMates{swarm.label, swarm.weight});
        const ParticleTable own = swarm.everyone();
        const ParticleTable others = everyone_of(mixture.others);
        for (const Level& level : swarm.hierarchy.levels()) {
            const ParticleTable here = swarm.species.to_host(level);
            for (std::int64_t row = 0; row < here.size(); ++row) {
                const Index cell = cell_of(level.geometry, here.position(row));
                std::uint64_t hash = Box{-512, 511}.ordinal(cell) + level;
                for (std::int64_t n = 0; n < own.size(); ++n)
                    if (cell_of(level.geometry, own.position(n)) == cell) hash = mix_bits(hash + own.id(n));
                for (std::int64_t n = 0; n < others.size(); ++n)
                    if (cell_of(level.geometry, others.position(n)) == cell) hash = mix_bits(hash - others.id(n));
                EXPECT_EQ(here.get(row, swarm.label), int(hash >> 33));
                EXPECT_EQ(here.get(row, swarm.weight), level.geometry.cell_volume());
            }
        }
    }
}

struct Merge {
    Attribute<double> weight;

    ASHLAR_INLINE void operator()(ParticleCell cell, CellParticles<MovingParticle> all) const {
        Random random(1, 0, cell.level, cell.index);
        all.shuffle(random);
        for (int n = 1; n < all.size(); ++n) {
            all[0][weight] += all[n][weight];
            all[n].remove();
        }
    }
};

TEST(ParticleCells, MergeIntoOneThatIsChosenFairlyOnAnyBoxes) {
    constexpr int cells = 3000;
    std::vector<std::uint64_t> digests;
    for (const int max_box : {int{Layout::no_limit}, 64}) {
        Swarm swarm(Geometry({.cells = {cells}}), {.max_box = max_box});
        swarm.hierarchy.build({});
        std::vector<Point> places(std::size_t{3} * cells);
        for (int n = 0; n < 3 * cells; ++n) places[n] = {(n % cells + 0.5) / cells};
        swarm.create(places);
        for_each_particle_cell("merge", moves(swarm.species), Merge{swarm.weight});
        EXPECT_EQ(swarm.species.tally().removed, 2 * cells);

        const ParticleTable left = swarm.everyone();
        std::array<int, 3> chosen{};
        for (std::int64_t row = 0; row < left.size(); ++row) {
            EXPECT_EQ(left.get(row, swarm.weight), 3);
            ++chosen[left.get(row, swarm.label) / cells];
        }
        for (const int count : chosen) EXPECT_NEAR(count, cells / 3.0, 4 * std::sqrt(cells * 2.0 / 9));
        digests.push_back(digest(swarm.species));
    }
    EXPECT_EQ(digests[0], digests[1]);
}

struct ListOthers {
    Attribute<int> label;

    ASHLAR_INLINE void operator()(Particle p, NeighbourList list) const {
        std::uint64_t hash = 0;
        for (const Neighbour other : list) hash = mix_bits(hash + other.id());
        p[label] = int(hash >> 33);
    }
};

TEST(Neighbours, OfAnotherSpeciesEqualABruteForceSearch) {
    for (int seed = 0; seed < 9; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice(seed);
        Mixture mixture(dice, seed, seed % 2);
        Swarm& swarm = mixture.swarm;
        const Geometry& geometry = swarm.hierarchy.coarsest_geometry();
        const Point extent = geometry.hi() - geometry.lo();
        const double cutoff = 0.4 * std::min({extent.x, extent.y, extent.z});
        const Neighbours near(swarm.species, mixture.others, cutoff);
        for_each_particle("list", updates(swarm.species), reads(near), ListOthers{swarm.label});

        const ParticleTable own = swarm.everyone();
        const ParticleTable others = everyone_of(mixture.others);
        for (std::int64_t row = 0; row < own.size(); ++row) {
            std::uint64_t hash = 0;
            for (std::int64_t n = 0; n < others.size(); ++n) {
                double squared = 0;
                for (int axis = 0; axis < geometry.dimensions(); ++axis) {
                    const double apart = own.position(row)[axis] - others.position(n)[axis];
                    squared += square(geometry.periodic()[axis] != 0 ? std::remainder(apart, extent[axis]) : apart);
                }
                if (squared < square(cutoff)) hash = mix_bits(hash + others.id(n));
            }
            EXPECT_EQ(own.get(row, swarm.label), int(hash >> 33));
        }
    }
}

}  // namespace
}  // namespace ashlar::test
