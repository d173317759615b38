// Interpolation to a finer level, and averaging down.

#include "ashlar/amr/average_down.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/kernel/kernel_request.hpp"
#include "ashlar/mesh/measures.hpp"
#include "support/hierarchies.hpp"

namespace ashlar::test {
namespace {

Centring random_centring(Dice& dice) { return {dice.one_in(2) ? 0 : random_index(dice, 0, 1)}; }

// Exact in binary at every point of every level, as are its averages.
ValueRule plane(const FieldBase& field, double offset = 0) {
    return [&field, offset](const Stored& at) {
        const Point p = field.geometry().position(at.point.x, at.point.y, at.point.z, field.centring());
        return offset + (at.component + 1) * p.x - 3 * p.y + 0.5 * p.z;
    };
}

Geometry walled(const Geometry& geometry) {
    DomainSpec spec;
    for (int axis = 0; axis < geometry.dimensions(); ++axis) {
        spec.cells.push_back(geometry.domain().extent()[axis] + 1);
        spec.first_index.push_back(geometry.domain().lo[axis]);
        spec.hi.push_back(spec.cells.back());
    }
    return Geometry(spec);
}

TEST(Ghosts, OfARefinedLevelCannotBeFilledWithoutTheLevelBelow) {
    Hierarchy hierarchy(runtime(), Geometry({.cells = {32}, .periodic = {true}}), {.max_level = 1});
    AmrField<double> u(hierarchy, {.name = "u", .ghosts = 1});
    hierarchy.build([&](const Level& level) { fill(u[level], 1.0); },
                    tagger([](const Level& /*level*/, Index cell) { return cell.x == 9; }));
    Field<double> other(hierarchy[1].layout, {.name = "other", .ghosts = 1});
    const auto read = [&] { return detail::KernelRequest("probe", reads(other, Reach{1})); };
    fill_ghosts(u[0]);
    fill(u[1], 1.0);
    EXPECT_THAT(refusal([&] { fill_ghosts(u[1]); }), mentions("'u'", "level 1", "AmrField"));
    EXPECT_THAT(refusal([&] { return detail::KernelRequest("probe", fills(other, Reach{1})); }),
                mentions("'other'", "level 1", "AmrField"));
    EXPECT_THAT(refusal(read), mentions("stale", "level 1", "AmrField"));

    set_values(other, [](const Stored& at) { return at.is_ghost ? -1 : 1; });
    u.fill_ghosts(1, other, 0);
    EXPECT_TRUE(holds(other, [](const Stored& /*at*/) { return 1; }));
    EXPECT_THAT(refusal([&] { fill_ghosts(other); }), mentions("'other'", "fill_ghosts_within_level"));
}

TEST(Ghosts, WithinALevelLeaveThoseOverTheLevelBelowAsTheyAre) {
    Hierarchy hierarchy(runtime(), Geometry({.cells = {128}, .periodic = {true}}), {.max_level = 1});
    hierarchy.build([](const Level& /*level*/) {},
                    tagger([](const Level& /*level*/, Index cell) { return cell.x < 2 || cell.x >= 126; }));
    Field<double> u(hierarchy[1].layout, {.name = "u", .ghosts = 1});
    set_values(u, [](const Stored& at) { return at.is_ghost ? -1 : 1; });
    fill_ghosts_within_level({u});

    // The level is one interval, centred on the periodic seam.
    const std::int64_t half = u.layout().cell_count() / 2;
    ASSERT_LT(half, 128);
    EXPECT_TRUE(holds(u, [&](const Stored& at) { return at.point.x < half || at.point.x >= 256 - half ? 1 : -1; }));
}

template <class T>
void expect_planes_reproduced(int seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const Geometry geometry = walled(random_geometry(dice, 10));
    Hierarchy hierarchy(runtime(), geometry, random_settings(dice, 2));
    AmrField<T> u(hierarchy, {.name = "u",
                              .components = 2,
                              .centring = random_centring(dice),
                              .ghosts = dice.roll(1, 3),
                              .boundaries = Boundary::extrapolated_linearly()});
    hierarchy.build([&](const Level& level) { set_values(u[level], plane(u[level])); });
    for (int round = 0; round < 3; ++round) hierarchy.regrid(0, tagger(random_tags(seed + round)));
    for (const Level& level : hierarchy.levels()) {
        u.fill_ghosts(level);
        EXPECT_TRUE(holds(u[level], plane(u[level]))) << "level " << level.number;
    }
}

TEST(Interpolation, ReproducesAPlaneForAnyCentringAndRatio) {
    for (int seed = 0; seed < 40; ++seed) expect_planes_reproduced<double>(seed);
    for (int seed = 40; seed < 50; ++seed) expect_planes_reproduced<float>(seed);
}

TEST(Interpolation, ConservesRoughDataAndMakesNoNewExtrema) {
    for (int seed = 0; seed < 40; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice(seed);
        Hierarchy hierarchy(runtime(), random_geometry(dice, 10), random_settings(dice, 1));
        AmrField<double> u(hierarchy, {.name = "u", .ghosts = 1, .boundaries = neumann()});
        hierarchy.build([&](const Level& level) {
            set_values(u[level], [&](const Stored& at) { return square(square(noise(at.point, seed))); });
        });
        hierarchy.regrid(0, tagger([](const Level& /*level*/, Index /*cell*/) { return true; }));

        const Gathered coarse(u[0]);
        const Gathered fine(u[1]);
        for_each_cell_of(hierarchy[0], [&](Index parent) {
            double lowest = HUGE_VAL;
            double highest = -HUGE_VAL;
            for_each_point(Box{parent, parent}.grown(1), [&](Index near) {
                if (!coarse.has(near)) return;
                lowest = std::min(lowest, coarse(near));
                highest = std::max(highest, coarse(near));
            });
            double total = 0;
            for_each_point(Box{parent, parent}.refined(hierarchy.ratio()), [&](Index child) {
                EXPECT_NEAR(fine(child), std::clamp(fine(child), lowest, highest), 1e-15);
                total += fine(child);
            });
            EXPECT_NEAR(total / double(hierarchy.ratio().product()), coarse(parent), 1e-14);
        });
    }
}

TEST(Interpolation, TheQuadraticKindReproducesTheAveragesOfAQuadratic) {
    const auto averages = [](const Geometry& geometry) {
        return [geometry](Index cell) {
            const Point p = geometry.position(cell.x, cell.y, cell.z);
            const auto mean_square = [&](int axis) { return square(p[axis]) + square(geometry.spacing()[axis]) / 12; };
            return mean_square(0) - 2 * mean_square(1) + 5 * mean_square(2) + p.x * (3 * p.y - p.z) + p.y * p.z;
        };
    };
    for (const Index ratio : {Index(2), Index(4), Index(4, 1, 2)}) {
        const AmrSettings settings{.max_level = 1, .ratio = ratio, .tile = 4};
        Hierarchy hierarchy(runtime(), Geometry({.cells = {12, 12, 12}}), settings);
        AmrField<double> u(hierarchy, {.name = "u", .interpolation = Interpolation::quadratic});
        hierarchy.build([&](const Level& level) {
            set_values(u[level], [&](const Stored& at) { return averages(level.geometry)(at.point); });
        });
        hierarchy.regrid(0, tagger([](const Level& /*level*/, Index cell) { return cell == Index(5, 6, 5); }));
        const Gathered fine(u[1]);
        for_each_cell_of(hierarchy[1],
                         [&](Index cell) { EXPECT_NEAR(fine(cell), averages(hierarchy[1].geometry)(cell), 1e-14); });
    }
}

TEST(Interpolation, KeepsOldFineValuesAndCopiesIntegersFromTheParent) {
    for (int seed = 0; seed < 30; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice(seed);
        Hierarchy hierarchy(runtime(), random_geometry(dice, 12), random_settings(dice, 1));
        AmrField<int> u(hierarchy, {.name = "u"});
        hierarchy.build(
            [&](const Level& level) {
                set_values(u[level], [&](const Stored& at) { return int(1e6 * noise(at.point, level)); });
            },
            tagger(random_tags(seed, 4)));
        if (hierarchy.level_count() == 1) continue;
        const Gathered coarse(u[0]);
        const Gathered before(u[1]);
        hierarchy.regrid(0, tagger(random_tags(seed + 1, 4)));
        if (hierarchy.level_count() == 1) continue;
        EXPECT_TRUE(holds(u[1], [&](const Stored& at) {
            return before.has(at.point) ? before(at.point) : coarse(floor_divide(at.point, hierarchy.ratio()));
        }));
    }
}

TEST(Interpolation, IsLinearInTimeWithinTheCoarseStepAndRefusedOutsideIt) {
    Hierarchy hierarchy(runtime(), Geometry({.cells = {16, 16}}),
                        {.max_level = 1, .fixed = {{1, {{{0, 0.25}, {0.5, 0.75}}}}}});
    AmrField<double> u(hierarchy, {.name = "u", .ghosts = 2, .boundaries = Boundary::extrapolated_linearly()});
    hierarchy.build([&](const Level& level) { set_values(u[level], plane(u[level])); });
    hierarchy.begin_step(0, 4);
    set_values(u[0], plane(u[0], 8));

    Field<double> stage(hierarchy[1].layout, {.name = "stage", .ghosts = 2, .interpolation = Interpolation::constant});
    for (const double time : {0, 1, 3, 4}) {
        set_values(stage, [&](const Stored& at) { return at.is_ghost ? -1 : plane(stage, 2 * time)(at); });
        u.fill_ghosts(1, stage, time);
        EXPECT_TRUE(holds(stage, plane(stage, 2 * time))) << "at time " << time;
    }
    EXPECT_THAT(refusal([&] { u.fill_ghosts(1, stage, 4.5); }), mentions("'u'", "4.5", "from 0 to 4"));
    EXPECT_THAT(refusal([&] { u.fill_ghosts(0, stage, 1); }), mentions("differ in layout"));
}

TEST(Interpolation, RefusesMoreGhostsThanTheLevelsAreNestedFor) {
    Hierarchy hierarchy(runtime(), Geometry({.cells = {64}}),
                        {.max_level = 2, .tile = 2, .fixed = {{2, {{{0.5}, {0.6}}}}}});
    const AmrField<double> u(hierarchy, {.name = "u", .ghosts = 1, .boundaries = neumann()});
    hierarchy.build({});
    Field<double> wide(hierarchy[2].layout, {.name = "wide", .ghosts = 12, .boundaries = neumann()});
    EXPECT_THAT(refusal([&] { u.fill_ghosts(2, wide, 0); }), mentions("'wide'", "more ghosts"));
}

TEST(AverageDown, TakesTheMeanOfTheFinePointsInEachCoarseOne) {
    for (int seed = 0; seed < 60; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice(seed);
        Hierarchy hierarchy(runtime(), random_geometry(dice, 10), random_settings(dice, 1));
        hierarchy.build({}, tagger(random_tags(seed, 4)));
        if (hierarchy.level_count() == 1) continue;
        const FieldSpec spec{.name = "u", .components = 2, .centring = random_centring(dice)};
        Field<double> coarse(hierarchy[0].layout, spec);
        Field<double> fine(hierarchy[1].layout, spec);
        fill(coarse, -1);
        set_values(fine, [&](const Stored& at) { return noise(wrapped(fine.geometry(), at.point), at.component); });
        average_down(fine, coarse);

        const std::array values{Gathered(fine, 0), Gathered(fine, 1)};
        const Index ratio = hierarchy.ratio();
        const Box children = Box::of_extent(ratio - (ratio - 1) * fine.centring().nodal);
        EXPECT_TRUE(holds(coarse, [&](const Stored& at) {
            if (!values[0].has(at.point * ratio + children.hi) || !values[0].has(at.point * ratio)) return -1.0;
            double total = 0;
            for_each_point(children, [&](Index child) { total += values[at.component](at.point * ratio + child); });
            return total / double(children.size());
        }));
    }
}

}  // namespace
}  // namespace ashlar::test
