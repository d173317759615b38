// Creation, reductions and gathers.

#include "ashlar/device/random.hpp"
#include "ashlar/mesh/boundary_function.hpp"
#include "ashlar/mesh/measures.hpp"
#include "ashlar/particles/creation.hpp"
#include "ashlar/particles/deposit.hpp"
#include "ashlar/particles/gather.hpp"
#include "particles/swarm.hpp"

namespace ashlar::test {
namespace {

struct Scatter {
    Attribute<int> label;

    ASHLAR_INLINE void operator()(MovingParticle p, Birth birth) const {
        Random random(7, 0, p.id());
        p.move_to(birth.at({random.uniform(), random.uniform(), random.uniform()}));
        p[label] = 100 * birth.level + birth.number;
    }
};

TEST(Creation, FillsTheUncoveredCellsAlikeOnAnyBoxes) {
    for (int seed = 0; seed < 10; ++seed) {
        const auto digest_with = [&](bool is_cut) {
            Dice dice(seed);
            const Geometry geometry = random_geometry(dice, 7);
            AmrSettings settings = random_settings(dice, 1);
            settings.max_box = is_cut ? settings.tile : 0;
            Swarm swarm(geometry, settings);
            AmrField<int> counts(swarm.hierarchy, {.name = "counts"});
            const auto count = [](Index cell) { return int(4 * noise(cell, 5)); };
            swarm.hierarchy.build(
                [&](const Level& level) {
                    set_values(counts[level], [&](const Stored& at) { return count(at.point); });
                },
                tagger(random_tags(seed)));
            create_particles("scatter", swarm.species, counts, Scatter{swarm.label});
            create_particles("scatter", swarm.species, 2, Scatter{swarm.label});
            EXPECT_TRUE(swarm.is_in_place());

            const Level finest = swarm.hierarchy.levels().back();
            std::map<std::int64_t, int> by_cell;
            const ParticleTable table = swarm.from_all_ranks(swarm.species.to_host(finest));
            for (std::int64_t row = 0; row < table.size(); ++row) {
                ++by_cell[finest.geometry.domain().ordinal(cell_of(finest.geometry, table.position(row)))];
                EXPECT_EQ(table.get(row, swarm.label) / 100, finest.number);
            }
            for_each_cell_of(finest, [&](Index cell) {
                EXPECT_EQ(by_cell[finest.geometry.domain().ordinal(cell)], count(cell) + 2);
            });
            const ParticleTable all = swarm.everyone();
            EXPECT_EQ(all.size(), swarm.species.tally().created);
            for (std::int64_t row = 1; row < all.size(); ++row) EXPECT_LT(all.id(row - 1), all.id(row));
            return digest(swarm.species);
        };
        EXPECT_EQ(digest_with(true), digest_with(false)) << seed;
    }
}

TEST(Creation, RefusesNegativeCountsAndTooManyIdentifiers) {
    Swarm swarm(Geometry({.cells = {10}}), {}, {.first_id = Species::last_id - 25});
    swarm.hierarchy.build({});
    EXPECT_THAT(refusal([&] { create_particles("scatter", swarm.species, -1, Scatter{}); }), mentions("-1 particles"));
    EXPECT_THAT(refusal([&] { create_particles("scatter", swarm.species, 3, Scatter{}); }),
                mentions("26 are left", "need 30"));
    EXPECT_EQ(swarm.species.tally(), Tally());
}

template <class T>
struct Negated {
    Attribute<T> attribute;
    ASHLAR_INLINE T operator()(ConstParticle p) const { return -p[attribute]; }
};

// Two tiles, so that some of several ranks own nothing.
TEST(Reductions, AreExactAndIgnoreRanksThatHaveNoParticles) {
    Swarm swarm(Geometry({.cells = {16}}));
    AmrField<double> density(swarm.hierarchy, {.name = "density"});
    swarm.hierarchy.build({});
    const Negated<double> weight{swarm.weight};
    EXPECT_EQ(reduce_sum("none", reads(swarm.species), weight), 0);
    EXPECT_EQ(reduce_max("none", reads(swarm.species), weight), -HUGE_VAL);
    swarm.drift();
    swarm.deposit(density);
    EXPECT_EQ(norm_max(density[0]), 0);

    const double weights[] = {0x1p53, 1, 1, 1, 1};
    swarm.create(std::vector<Point>(5, {0.9}),
                 [&](ParticleTable& table, std::int64_t row, int n) { table.set(row, swarm.weight, weights[n]); });
    EXPECT_EQ(reduce_sum("sum", reads(swarm.species), weight), -0x1p53 - 4);
    EXPECT_EQ(reduce_max("max", reads(swarm.species), weight), -1);
    EXPECT_EQ(reduce_min("min", reads(swarm.species), weight), -0x1p53);
    EXPECT_EQ(reduce_sum("labels", reads(swarm.species), Negated<int>{swarm.label}), -10);
    EXPECT_EQ(reduce_min("labels", reads(swarm.species, 0), Negated<int>{swarm.label}), -4);
}

TEST(Deposit, OfAKernelMayAddToOneComponent) {
    Swarm swarm(Geometry({.cells = {8, 8}}));
    AmrField<double> density(swarm.hierarchy, {.name = "density", .components = 2});
    swarm.hierarchy.build({});
    swarm.create({{0.2, 0.3}, {0.7, 0.1}, {0.99, 0.99}});
    deposit(swarm.species, swarm.label, density, {.component = 1, .factor = 10});
    deposit("negated", swarm.species, density, {.component = 1, .adds = true}, Negated<double>{swarm.weight});
    EXPECT_EQ(norm_max(density[0], 0), 0);
    EXPECT_NEAR(sum(density[0], 1) / 64, 30 - 3, 1e-13);
}

// Each component is odd at the walls across its own axis, but the last only along a part of them.
struct SlipWall {
    ASHLAR_INLINE WallCondition operator()(Wall wall) const {
        const bool is_odd = wall.component < 2 ? wall.component == wall.side.axis : wall.position.y < 0.9;
        return is_odd ? dirichlet() : neumann();
    }
};

TEST(Deposit, FollowsTheParityOfEachComponentHoweverItIsStated) {
    const Boundaries listed = Boundaries(neumann())
                                  .on(Side::low(0), 0, dirichlet())
                                  .on(Side::low(1), 1, dirichlet())
                                  .on(Side::low(1), 2, dirichlet());
    for (const Boundaries& walls : {listed, Boundaries(wall_condition(SlipWall{}))}) {
        Swarm swarm(Geometry({.cells = {16, 16}}));
        AmrField<double> current(
            swarm.hierarchy, {.name = "current", .components = 3, .centring = Centring::node(), .boundaries = walls});
        swarm.hierarchy.build({});
        // A quarter of a cell from the low x wall, and then half a cell from the low y wall.
        swarm.create({{0.25 / 16, 0.5}, {0.5, 0.5 / 16}});
        const double at_x_wall[] = {0, 384, 384};
        const double at_y_wall[] = {256, 0, 0};
        for (int component = 0; component < 3; ++component) {
            deposit(swarm.species, swarm.weight, current, {.component = component});
            const Gathered found(current[0], component);
            EXPECT_EQ(found({0, 8, 0}), at_x_wall[component]);
            EXPECT_EQ(found({1, 8, 0}), 64);
            EXPECT_EQ(found({8, 0, 0}), at_y_wall[component]);
        }
    }
}

ASHLAR_INLINE double plane(Point p) { return 1 + 2 * p.x - 3 * p.y + 0.5 * p.z; }

struct Miss {
    double ahead = 0;

    ASHLAR_INLINE double operator()(ConstParticle p, Gather<> field) const {
        const Point at{p.position().x + ahead, p.position().y, p.position().z};
        return std::abs(field(at, 1) - plane(at));
    }
};

TEST(Gather, ReproducesAPlaneOnAnyLevelAndCentring) {
    for (int seed = 0; seed < 18; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice(seed);
        const std::vector<int> cells(1 + seed / 6, 6);
        Swarm swarm(Geometry({.cells = cells, .first_index = std::vector(cells.size(), -2)}), random_settings(dice, 1));
        AmrField<double> field(swarm.hierarchy, {.name = "field",
                                                 .components = 2,
                                                 .centring = {random_index(dice, 0, 1)},
                                                 .ghosts = 1,
                                                 .boundaries = Boundary::extrapolated_linearly()});
        swarm.hierarchy.build({}, tagger(random_tags(seed)));
        for (const Level& level : swarm.hierarchy.levels()) {
            set_values(field[level], [&](const Stored& at) {
                return at.component *
                       plane(level.geometry.position(at.point.x, at.point.y, at.point.z, field.spec().centring));
            });
            field.fill_ghosts(level);
        }
        swarm.create_at_random(dice, 200);
        const auto shape = Shape(1 + seed % 3);
        const double miss = reduce_max("miss", reads(swarm.species), gathers(field, shape), Miss{});
        EXPECT_LT(miss, shape == Shape::nearest ? 5.5 / 12 : 1e-14);
    }
}

struct Sample {
    Attribute<double> weight;
    ASHLAR_INLINE double operator()(ConstParticle p, Gather<> field) const { return p[weight] * field(p.position()); }
};

TEST(Gather, IsTheTransposeOfDepositAlsoAtOddAndEvenWalls) {
    for (const Shape shape : {Shape::nearest, Shape::linear, Shape::quadratic}) {
        Swarm swarm(Geometry({.cells = {7, 6, 5}, .periodic = {true, false, true}}), {.tile = 2, .max_box = 4});
        const FieldSpec spec{.name = "field",
                             .centring = Centring::edge(1),
                             .ghosts = 1,
                             .boundaries = Boundaries(neumann()).on(Side::high(1), dirichlet())};
        AmrField<double> field(swarm.hierarchy, spec);
        AmrField<double> density(swarm.hierarchy, spec);
        swarm.hierarchy.build(
            [&](const Level& level) { set_values(field[level], [](const Stored& at) { return noise(at.point, 2); }); });
        field.fill_ghosts(0);
        Dice dice(4);
        swarm.create_at_random(dice, 100);
        swarm.deposit(density, shape);
        EXPECT_NEAR(reduce_sum("sample", reads(swarm.species), gathers(field[0], shape), Sample{swarm.weight}),
                    dot(field[0], density[0]) / 210, 1e-13);
    }
}

struct Nudge {
    ASHLAR_INLINE void operator()(MovingParticle p, Gather<> /*field*/) const { p.move_by({0.01}); }
};

TEST(Gather, ARefusalOnAnyLevelMovesNoParticle) {
    Swarm swarm(Geometry({.cells = {16}}), {.max_level = 1});
    AmrField<double> field(swarm.hierarchy, {.name = "field"});
    swarm.hierarchy.build({}, tagger([](const Level&, Index cell) { return cell.x == 2; }));
    swarm.create({{0.1}, {0.9}});
    const std::uint64_t before = digest(swarm.species);
    EXPECT_THAT(
        refusal([&] { for_each_particle("nudge", moves(swarm.species), gathers(field[0], Shape::nearest), Nudge{}); }),
        mentions("'field', which is not on level 1"));
    EXPECT_EQ(digest(swarm.species), before);
}

TEST(Gather, RefusesStaleGhostsAndAReachBeyondThem) {
    Swarm swarm(Geometry({.cells = {8}, .periodic = {true}}));
    AmrField<double> field(swarm.hierarchy, {.name = "field", .components = 2, .ghosts = 1});
    swarm.hierarchy.build({});
    swarm.create({{0.1}, {0.99}});
    const auto gather = [&](double ahead) {
        return refusal([&] { reduce_max("miss", reads(swarm.species), gathers(field), Miss{ahead}); });
    };
    field[0].mark_written();
    EXPECT_THAT(gather(0), mentions("'field'", "stale"));
    field.fill_ghosts(0);
    EXPECT_THAT(gather(0.2), mentions("particle 2 of species 'swarm'", "'field' beyond its fresh ghosts"));
    EXPECT_THAT(gather(1e30), mentions("particle 1 "));
}

}  // namespace
}  // namespace ashlar::test
