// A domain that moves over its fields and particles.

#include "particles/swarm.hpp"

namespace ashlar::test {
namespace {

// Of a point's true place, which is a multiple of 2^-8.
double pattern(const Field<double>& field, Index point) {
    const Point x = field.geometry().position(point.x, point.y, point.z, field.centring());
    return noise({int(256 * x.x), int(256 * x.y), int(256 * x.z)}, 0);
}

TEST(Window, LeavesValuesAndParticlesWhereTheyAreInSpace) {
    for (int seed = 0; seed < 12; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice(seed);
        const int dimensions = 1 + seed % 3;
        const int axis = dice.roll(0, dimensions - 1);
        Swarm swarm(Geometry({.cells = std::vector(dimensions, 8)}), {.tile = 2, .max_box = 2 * dice.roll(1, 4)},
                    {.single_positions = seed % 2 == 0});
        AmrField<double> field(swarm.hierarchy, {.name = "field", .centring = {random_index(dice, 0, 1)}});
        const auto set_within = [&](const Level& level, const Box& cells) {
            Field<double>& values = field[level];
            const Gathered old(values);
            set_values(values, [&](const Stored& at) {
                return values.centring().points(cells).contains(at.point) ? pattern(values, at.point) : old(at.point);
            });
        };
        swarm.hierarchy.build([&](const Level& level) { set_within(level, level.geometry.domain()); });
        swarm.create_at_random(dice, 200);
        const ParticleTable start = swarm.everyone();

        const int way = seed < 6 ? 1 : -1;
        for (const int cells : {1, 3})
            EXPECT_EQ(swarm.hierarchy.shift(axis, way * cells, set_within).extent()[axis], cells);
        EXPECT_EQ(swarm.hierarchy.cells_shifted(), 4 * way * Index::unit(axis));
        const double lo = swarm.hierarchy[0].geometry.lo()[axis];
        EXPECT_EQ(lo, 0.5 * way);
        EXPECT_TRUE(holds(field[0], [&](const Stored& at) { return pattern(field[0], at.point); }));

        const ParticleTable end = swarm.everyone();
        std::int64_t kept = 0;
        for (std::int64_t row = 0; row < start.size(); ++row) {
            const double x = start.position(row)[axis];
            if (x < lo || x >= lo + 1) continue;
            ASSERT_LT(kept, end.size());
            EXPECT_EQ(end.id(kept), start.id(row));
            EXPECT_EQ(end.position(kept++)[axis], x);
        }
        EXPECT_EQ(swarm.species.tally().absorbed, 200 - kept);
        EXPECT_TRUE(swarm.is_in_place());
    }
}

TEST(Window, TakesItsLevelsAlongAndInterpolatesTheCellsThatTheyGain) {
    AmrSettings settings{.max_level = 2, .tile = 4, .max_box = 8};
    settings.fixed[1] = {{{0.25, 0.25}, {0.75, 0.75}}};
    settings.fixed[2] = {{{0.375, 0.375}, {0.5, 0.5}}};
    Swarm swarm(Geometry({.cells = {16, 16}}), settings);
    AmrField<double> ramp(swarm.hierarchy, {.name = "ramp"});
    const auto height = [&](int level, Index cell) {
        const Point x = ramp[level].geometry().position(cell.x, cell.y, 0);
        return 2 * x.x + x.y;
    };
    swarm.hierarchy.build([&](const Level& level) {
        set_values(ramp[level], [&](const Stored& at) { return height(level, at.point); });
    });
    Dice dice(1);
    swarm.create_at_random(dice, 500);
    swarm.hierarchy.shift(0, 2);
    EXPECT_TRUE(swarm.is_in_place());
    for (const int level : {1, 2})
        EXPECT_TRUE(holds(ramp[level], [&](const Stored& at) { return height(level, at.point); }));
    const std::vector<Box> boxes = swarm.hierarchy[2].layout.boxes();
    swarm.hierarchy.regrid(0, {});
    EXPECT_EQ(swarm.hierarchy[2].layout.boxes(), boxes);
}

TEST(Window, KeepsTheVerySpacingOfEachLevel) {
    AmrSettings settings{.max_level = 1};
    settings.fixed[1] = {{{10}, {20}}};
    Hierarchy hierarchy(runtime(), Geometry({.cells = {300}, .hi = {40}}), settings);
    hierarchy.build({});
    const double spacing = hierarchy[1].geometry.spacing().x;
    for (int n = 0; n < 20; ++n) {
        hierarchy.shift(0, 37);
        EXPECT_EQ(hierarchy[1].geometry.spacing().x, spacing);
    }
}

TEST(Window, RefusesWhatCannotMove) {
    Hierarchy hierarchy(runtime(), Geometry({.cells = {8, 8}, .periodic = {false, true}}));
    hierarchy.build({});
    EXPECT_THAT(refusal([&] { hierarchy.shift(1, 1); }), mentions("along y", "periodic"));
    EXPECT_THAT(refusal([&] { hierarchy.shift(2, 1); }), mentions("no such axis"));
    EXPECT_THAT(refusal([&] { hierarchy.shift(0, 9); }), mentions("9 cells"));
    EXPECT_EQ(hierarchy.cells_shifted(), 0);
}

}  // namespace
}  // namespace ashlar::test
