// Particles that come from others or through a wall, and histograms of them.

#include <numbers>

#include "ashlar/device/random.hpp"
#include "ashlar/particles/creation.hpp"
#include "ashlar/particles/histogram.hpp"
#include "particles/swarm.hpp"

namespace ashlar::test {
namespace {

struct Family {
    Family(int seed, int max_box) : dice(seed), swarm(random_geometry(dice, 8), settings_with(max_box)) {
        swarm.hierarchy.build({}, tagger(random_tags(seed, 2)));
        std::vector<Point> places(100);
        for (Point& place : places) place = random_position(dice, swarm.hierarchy.coarsest_geometry());
        swarm.create(places, [&](ParticleTable& table, std::int64_t row, int n) {
            table.set(row, swarm.label, n % 4);
            table.set(row, swarm.weight, n + 1);
        });
    }

    static AmrSettings settings_with(int max_box) { return {.max_level = 1, .tile = 2, .max_box = max_box}; }

    Dice dice;
    Swarm swarm;
    Species children{swarm.hierarchy, {.name = "children", .first_id = 1000}};
    Attribute<int> code = children.add_attribute<int>("code");
    Attribute<double> weight = children.add_attribute("weight");
};

struct Mark {
    Attribute<int> code;

    ASHLAR_INLINE void operator()(MovingParticle child, ConstParticle parent, int number) const {
        child[code] = 10 * int(parent.id()) + number;
    }
};

TEST(Children, StartAsTheirParentsWithTheSameIdentifiersOnAnyBoxes) {
    for (int seed = 0; seed < 6; ++seed) {
        SCOPED_TRACE(seed);
        std::vector<std::uint64_t> digests;
        for (const int max_box : {int{Layout::no_limit}, 2}) {
            Family family(seed, max_box);
            Swarm& swarm = family.swarm;
            create_children("ionise", family.children, swarm.species, swarm.label, Mark{family.code});
            const ParticleTable parents = swarm.everyone();
            const ParticleTable children = everyone_of(family.children);
            std::vector<int> found;
            for (std::int64_t row = 0; row < children.size(); ++row) {
                const int code = found.emplace_back(children.get(row, family.code));
                EXPECT_GT(children.id(row), row == 0 ? 999 : children.id(row - 1));
                const int parent = code / 10;
                EXPECT_EQ(children.get(row, family.weight), parent);
                EXPECT_EQ(children.position(row).x, parents.position(parent - 1).x);
            }
            std::vector<int> expected;
            for (int n = 0; n < 100; ++n)
                for (int number = 0; number < n % 4; ++number) expected.push_back(10 * (n + 1) + number);
            EXPECT_THAT(found, testing::UnorderedElementsAreArray(expected));

            create_children("split", swarm.species, swarm.species, swarm.label, Mark{swarm.label});
            EXPECT_EQ(swarm.species.tally().present, 250);
            EXPECT_TRUE(swarm.is_in_place());
            digests.push_back(digest(family.children) + digest(swarm.species));
        }
        EXPECT_EQ(digests[0], digests[1]);
    }
}

struct IsOdd {
    ASHLAR_INLINE bool operator()(ConstParticle p) const { return p.id() % 2 == 1; }
};

TEST(Transfer, MovesTheChosenOnesWithTheirAttributes) {
    std::vector<std::uint64_t> digests;
    for (const int max_box : {int{Layout::no_limit}, 2}) {
        Family family(2, max_box);
        EXPECT_EQ(transfer_particles("odd", family.swarm.species, family.children, IsOdd{}), 50);
        EXPECT_EQ(family.swarm.species.tally().removed, 50);
        const ParticleTable moved = everyone_of(family.children);
        double total = 0;
        for (std::int64_t row = 0; row < moved.size(); ++row) total += moved.get(row, family.weight);
        EXPECT_EQ(total, 50 * 50);
        digests.push_back(digest(family.children) + digest(family.swarm.species));
    }
    EXPECT_EQ(digests[0], digests[1]);
}

struct Enter {
    Attribute<double> vx;
    double drift;

    ASHLAR_INLINE void operator()(MovingParticle p, Birth /*birth*/) const {
        p[vx] = Random(1, 0, p.id()).crossing_speed(drift);
    }
};

TEST(Injection, HasTheMeanNumberAndTheSpeedsOfADriftingGas) {
    for (const double drift : {-2.0, 0.0, 1.5}) {
        SCOPED_TRACE(drift);
        std::vector<std::uint64_t> digests;
        for (const int max_box : {int{Layout::no_limit}, 4}) {
            AmrSettings settings{.max_level = 1, .tile = 4, .max_box = max_box};
            settings.fixed[1] = {{{0.5, 0}, {1, 1}}};
            Swarm swarm(Geometry({.cells = {8, 16}, .hi = {1, 2}}), settings);
            swarm.hierarchy.build({});
            create_particles("inflow", swarm.species, Injection{Side::high(0), 4000.3}, Enter{swarm.vx, drift});
            const ParticleTable table = swarm.everyone();
            EXPECT_NEAR(double(table.size()), 8000.6, 10);
            double mean = 0;
            for (std::int64_t row = 0; row < table.size(); ++row) {
                EXPECT_NEAR(table.position(row).x, 1, 1e-12);
                mean += table.get(row, swarm.vx) / double(table.size());
            }
            for (const double count : histogram(swarm.species, {{"position_y", {0, 2, 5}}}))
                EXPECT_NEAR(count, 1600, 60);

            // The second and the first moment of the Maxwellian over positive speeds.
            const double density = std::exp(-square(drift) / 2) / std::sqrt(2 * pi);
            const double share = std::erfc(-drift / std::numbers::sqrt2) / 2;
            EXPECT_NEAR(mean * (density + drift * share) / (drift * density + (1 + square(drift)) * share), 1, 0.025);
            digests.push_back(digest(swarm.species));
        }
        EXPECT_EQ(digests[0], digests[1]);
    }
}

TEST(PerCell, WithinABoxFillsItsCellsOnAllLevels) {
    AmrSettings settings{.max_level = 1, .tile = 4};
    settings.fixed[1] = {{{0.5, 0}, {1, 0.5}}};
    Swarm swarm(Geometry({.cells = {8, 8}}), settings);
    swarm.hierarchy.build({});
    create_particles("strip", swarm.species, {3, Box{{7, 0, 0}, {7, 7, 0}}}, Enter{swarm.vx, 0});
    EXPECT_THAT(histogram(swarm.species, {{"position_x", {0.75, 1, 2}}, {"position_y", {0, 1, 2}}}),
                testing::ElementsAre(0, 3 * 16, 0, 3 * 4));
}

TEST(Histogram, OfPhaseSpaceEqualsACountByHand) {
    Dice dice(5);
    Swarm swarm(Geometry({.cells = {8, 8}}), {.max_level = 1, .tile = 2, .max_box = 4});
    swarm.hierarchy.build({}, tagger(random_tags(5)));
    swarm.create_at_random(dice, 500, 1);
    const ParticleTable table = swarm.everyone();
    std::vector<double> expected(std::size_t{4} * 8);
    for (std::int64_t row = 0; row < table.size(); ++row)
        if (const double v = table.get(row, swarm.vz); std::abs(v) < 0.5)
            expected[int(4 * table.position(row).x) + 4 * int(8 * (v + 0.5))] += table.get(row, swarm.weight);
    EXPECT_THAT(histogram(swarm.species, {{"position_x", {0, 1, 4}}, {"vz", {-0.5, 0.5, 8}}}, "weight"),
                testing::Pointwise(testing::DoubleNear(1e-12), expected));
    EXPECT_THAT(refusal([&] { histogram(swarm.species, {{"speed", {0, 1, 4}}}); }), mentions("'speed'"));
    EXPECT_THAT(refusal([&] { histogram(swarm.species, {{"vx", {0, 1, 1000}}, {"vy", {0, 1, 1000}}}); }),
                mentions("131072"));
}

}  // namespace
}  // namespace ashlar::test
