#include "ashlar/particles/neighbours.hpp"

#include "ashlar/particles/for_each_particle.hpp"
#include "ashlar/particles/neighbours/cubes.hpp"
#include "particles/swarm.hpp"

namespace ashlar::test {
namespace {

// Depends on who the neighbours are, where, with what weights, and in which order.
ASHLAR_INLINE std::uint64_t mixed_in(std::uint64_t hash, std::int64_t id, Point position, double weight) {
    return mix_bits(hash + id + std::bit_cast<std::uint64_t>(position.x + 3 * position.y + 7 * position.z + weight));
}

struct Survey {
    Attribute<double> weight;
    Attribute<int> label;

    ASHLAR_INLINE void operator()(Particle p, NeighbourList list) const {
        std::uint64_t hash = list.size();
        for (const Neighbour other : list) hash = mixed_in(hash, other.id(), other.position(), other[weight]);
        p[label] = int(hash >> 33);
        p[weight] += 1;  // which the others must not see yet
    }
};

int brute_force(const Swarm& swarm, const ParticleTable& table, std::int64_t row, double cutoff) {
    const Geometry& geometry = swarm.hierarchy.coarsest_geometry();
    const Point here = table.position(row);
    std::vector<std::pair<std::int64_t, Point>> found;
    for (std::int64_t other = 0; other < table.size(); ++other) {
        for_each_point(Box{-geometry.periodic(), geometry.periodic()}, [&](Index periods) {
            const auto along = [&](int axis) {
                return table.position(other)[axis] + periods[axis] * (geometry.hi()[axis] - geometry.lo()[axis]);
            };
            const Point there{along(0), along(1), along(2)};
            if (other == row && periods == 0) return;
            if (square(there.x - here.x) + square(there.y - here.y) + square(there.z - here.z) < square(cutoff))
                found.emplace_back(other, there);
        });
    }
    std::uint64_t hash = found.size();
    for (const auto& [other, there] : found)
        hash = mixed_in(hash, table.id(other), there, table.get(other, swarm.weight));
    return int(hash >> 33);
}

void expect_brute_force(Swarm& swarm, const Neighbours& neighbours, double cutoff) {
    const ParticleTable before = swarm.everyone();
    for_each_particle("survey", updates(swarm.species), reads(neighbours), Survey{swarm.weight, swarm.label});
    const ParticleTable after = swarm.everyone();
    for (std::int64_t row = 0; row < after.size(); ++row)
        EXPECT_EQ(after.get(row, swarm.label), brute_force(swarm, before, row, cutoff));
}

TEST(Neighbours, EqualABruteForceSearchInOrderOfIdentifier) {
    for (int seed = 0; seed < 24; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice(seed);
        const Geometry geometry = random_geometry(dice, 12);
        Swarm swarm(geometry, random_settings(dice, seed % 3),
                    {.walls = WallAction::reflect, .single_positions = seed % 4 == 0});
        swarm.hierarchy.build({}, tagger(random_tags(seed)));
        swarm.create_at_random(dice, seed == 0 ? 0 : 90, 3);
        swarm.drift();
        double cutoff = 4 * chance(dice);
        for (int axis = 0; axis < 3; ++axis)
            if (geometry.periodic()[axis] != 0) cutoff = std::min(cutoff, geometry.hi()[axis] - geometry.lo()[axis]);

        Neighbours neighbours(swarm.species, cutoff);
        for (int round = 0; round < 2; ++round, neighbours.refresh()) expect_brute_force(swarm, neighbours, cutoff);
    }
}

// Down to the spacing of doubles and below it, where the particles of a cluster coincide.
constexpr double tiny_cutoffs[] = {1e-7, 1e-12, 1e-15, 1.2e-16, 3e-17, 1e-40, 1e-150};

TEST(Neighbours, EqualABruteForceSearchInTightClusters) {
    for (int dimensions = 1; dimensions <= 3; ++dimensions) {
        for (const double cutoff : tiny_cutoffs) {
            SCOPED_TRACE(testing::Message() << dimensions << "D, cutoff " << cutoff);
            Dice dice(dimensions);
            Swarm swarm(Geometry({.cells = std::vector(dimensions, 16),
                                  .lo = std::vector(dimensions, -1.0),
                                  .periodic = std::vector(dimensions, true)}));
            swarm.hierarchy.build({});
            std::vector<Point> places;
            for (const double centre : {0.0, 0.3, -0.5, 1.0}) {
                const auto near = [&] { return centre + 4 * cutoff * (chance(dice) - 0.5); };
                for (int n = 0; n < 25; ++n) places.push_back({near(), near(), near()});
            }
            swarm.create(places);
            expect_brute_force(swarm, Neighbours(swarm.species, cutoff), cutoff);
        }
    }
}

// This is what keeps a search from being quadratic.
TEST(Neighbours, AreNotLookedForMuchBeyondTheCutoff) {
    const Geometry geometry({.cells = {16}, .lo = {-1}});
    Dice dice(1);
    for (const double cutoff : tiny_cutoffs) {
        const detail::Cubes cubes(geometry, cutoff);
        for (int n = 0; n < 2000; ++n) {
            const double x = (chance(dice) - 0.5) * std::max(cutoff, std::ldexp(1.0, -dice.roll(0, 130)));
            const double gap = 4 * std::max(cutoff, std::abs(x) * 0x1p-52);
            EXPECT_GT(cubes.number(0, x + gap), cubes.highest_near({x}).x) << x << ", cutoff " << cutoff;
            EXPECT_LT(cubes.number(0, x - gap), cubes.lowest_near({x}).x) << x << ", cutoff " << cutoff;
            EXPECT_LE(cubes.highest_near({x}).x - cubes.lowest_near({x}).x, 5U) << x << ", cutoff " << cutoff;
        }
    }
}

TEST(Neighbours, GhostsAreTheImagesNearTheBoxes) {
    Swarm swarm(Geometry({.cells = {8}, .periodic = {true}}));
    swarm.hierarchy.build({});
    swarm.create({{0.0625}, {0.5}, {0.9375}});
    const ParticleTable ghosts = swarm.from_all_ranks(Neighbours(swarm.species, 0.1).ghosts());
    EXPECT_EQ(ghosts.size(), 2);
    for (std::int64_t row = 0; row < ghosts.size(); ++row)
        EXPECT_EQ(ghosts.position(row).x, ghosts.id(row) == 1 ? 1.0625 : -0.0625);
}

TEST(Neighbours, RefuseABadCutoffAndUseAfterAMove) {
    Swarm swarm(Geometry({.cells = {8}, .periodic = {true}}));
    swarm.hierarchy.build({});
    swarm.create({{0.5}});
    EXPECT_THAT(refusal([&] { Neighbours(swarm.species, 0); }), mentions("cutoff 0"));
    EXPECT_THAT(refusal([&] { Neighbours(swarm.species, 1.5); }), mentions("longer than the periodic x axis"));
    const Neighbours neighbours(swarm.species, 0.1);
    swarm.drift();
    EXPECT_THAT(refusal([&] { for_each_particle("survey", updates(swarm.species), reads(neighbours), Survey{}); }),
                mentions("kernel 'survey'", "make them again"));
}

}  // namespace
}  // namespace ashlar::test
