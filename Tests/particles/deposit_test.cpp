#include <list>

#include "ashlar/mesh/measures.hpp"
#include "particles/swarm.hpp"

namespace ashlar::test {
namespace {

// The signs of the images in the low x wall, the high x wall, and so on.
using Signs = std::array<int, 6>;
constexpr Signs all_even{1, 1, 1, 1, 1, 1};

// With the images in periodic sides and in walls.
long double weight_along(const Geometry& geometry, int axis, Shape shape, const Signs& signs, double particle,
                         double point) {
    if (axis >= geometry.dimensions()) return 1;
    const long double lo = geometry.lo()[axis];
    const long double length = geometry.hi()[axis] - lo;
    long double total = 0;
    const auto at = [&](long double image) { return spline(shape, (image - point) / geometry.spacing()[axis]); };
    const int low = signs[Side::low(axis).number()];
    const int high = signs[Side::high(axis).number()];
    for (int period = -3; period <= 3; ++period) {
        if (geometry.periodic()[axis] != 0)
            total += at(particle + period * length);
        else
            total += (period % 2 == 0 ? 1 : low * high) *
                     (at(particle + 2 * period * length) + low * at(2 * lo - particle + 2 * period * length));
    }
    return total / geometry.spacing()[axis];
}

// As a share of the largest density, or of 1 if odd walls cancel more than that.
double error_of(const Swarm& swarm, const Field<double>& density, Shape shape, const Signs& signs = all_even) {
    const ParticleTable table = swarm.everyone();
    const Geometry& geometry = density.geometry();
    const Gathered found(density);
    long double error = 0;
    for_each_point(density.centring().points(geometry.domain()), [&](Index point) {
        const Point x = geometry.position(point.x, point.y, point.z, density.centring());
        // Kahan's sum, for a million terms.
        long double expected = 0;
        long double lost = 0;
        for (std::int64_t row = 0; row < table.size(); ++row) {
            long double term = table.get(row, swarm.weight);
            for (int axis = 0; axis < 3 && term != 0; ++axis)
                term *= weight_along(geometry, axis, shape, signs, table.position(row)[axis], x[axis]);
            const long double total = expected + (term + lost);
            lost = (term + lost) - (total - expected);
            expected = total;
        }
        error = std::max(error, std::abs(found(point) - expected));
    });
    return double(error) / std::max(norm_max(density), 1.0);
}

bool is_covered(const Hierarchy& hierarchy, int level, Index cell) {
    return level + 1 < hierarchy.level_count() &&
           times_covered(hierarchy[level + 1].layout.boxes(), cell * hierarchy.ratio()) > 0;
}

// Over the cells that no finer level covers.
double integral_of(const AmrField<double>& density) {
    const Hierarchy& hierarchy = density.hierarchy();
    long double total = 0;
    for (const Level& level : hierarchy.levels()) {
        const Gathered values(density[level]);
        for_each_cell_of(level, [&](Index cell) {
            if (is_covered(hierarchy, level, cell)) return;
            const Box points = density[level].centring().points({cell, cell});
            for_each_point(points, [&](Index point) {
                total += values(point) * level.geometry.cell_volume() / double(points.size());
            });
        });
    }
    return double(total);
}

TEST(Deposit, MatchesBruteForceForEveryShapeAndCentring) {
    for (int seed = 0; seed < 36; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice(seed);
        const auto shape = Shape(1 + seed % 5);
        Swarm swarm(random_geometry(dice, 6), {.tile = 2, .max_box = dice.roll(2, 6)});
        AmrField<double> density(swarm.hierarchy, {.name = "density", .centring = {random_index(dice, 0, 1)}});
        swarm.hierarchy.build({});
        swarm.create_at_random(dice, seed % 2 == 0 ? 8 : 160, 2);
        swarm.drift();
        swarm.deposit(density, shape);
        EXPECT_LT(error_of(swarm, density[0], shape), 1e-14);
    }
}

TEST(Deposit, IsMirroredWithTheParityThatTheBoundariesState) {
    const Boundary even[] = {{}, neumann(), dirichlet(1), robin(1, 1, 0), Boundary::fixed(0), Boundary::extrapolated()};
    for (int seed = 0; seed < 72; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice(seed);
        const auto shape = Shape(1 + seed % 5);
        Signs signs{};
        Boundaries boundaries;
        for (int side = 0; side < 6; ++side) {
            signs[side] = dice.one_in(2) ? 1 : -1;
            boundaries.on(Side::numbered(side), signs[side] < 0 ? dirichlet() : even[dice.roll(0, 5)]);
        }
        Swarm swarm(random_geometry(dice, 5), {.tile = 2, .max_box = dice.roll(2, 6)});
        AmrField<double> current(swarm.hierarchy,
                                 {.name = "current", .centring = {random_index(dice, 0, 1)}, .boundaries = boundaries});
        swarm.hierarchy.build({});
        swarm.create_at_random(dice, seed % 2 == 0 ? 8 : 100, 2);
        swarm.drift();
        swarm.deposit(current, shape);
        EXPECT_LT(error_of(swarm, current[0], shape, signs), 1e-14);
    }
}

// A square with three levels that meet its low walls, against the square of twice the side that holds its images.
TEST(Deposit, BesideWallsAndLevelsEqualsADoubledDomain) {
    const auto settings = [](double least) {
        AmrSettings made{.max_level = 2, .tile = 2};
        made.fixed[1] = {{{0.5 * least, 0.25 * least}, {0.5, 0.25}}, {{0.25 * least, 0.5 * least}, {0.25, 0.5}}};
        made.fixed[2] = {{{0.25 * least, 0.125 * least}, {0.25, 0.125}}};
        return made;
    };
    for (int choice = 0; choice < 12; ++choice) {
        SCOPED_TRACE(choice);
        const Centring centring{Box{0, {1, 1, 0}}.point(choice % 4)};
        const auto shape = Shape(1 + choice / 4);
        Swarm part(Geometry({.cells = {8, 8}}), settings(0));
        Swarm whole(Geometry({.cells = {16, 16}, .lo = {-1, -1}, .first_index = {-8, -8}}), settings(-1));
        AmrField<double> found(
            part.hierarchy,
            {.name = "found", .centring = centring, .boundaries = Boundaries().on(Side::low(0), dirichlet())});
        AmrField<double> expected(whole.hierarchy, {.name = "expected", .centring = centring});
        part.hierarchy.build({});
        whole.hierarchy.build({});

        Dice dice(choice);
        std::vector<Point> places(600);
        for (Point& place : places) place = {square(chance(dice)), square(chance(dice))};
        std::vector<Point> images;
        for (const auto [x, y, z] : places) images.insert(images.end(), {{x, y}, {-x, y}, {x, -y}, {-x, -y}});
        part.create(places);
        whole.create(images, [&](ParticleTable& table, std::int64_t row, int n) {
            table.set(row, whole.weight, images[n].x < 0 ? -1 : 1);
        });
        part.deposit(found, shape);
        whole.deposit(expected, shape);
        for (const Level& level : part.hierarchy.levels()) {
            const Gathered mine(found[level]);
            const Gathered doubled(expected[level]);
            for (const Box& box : level.layout.boxes())
                for_each_point(centring.points(box), [&](Index at) { EXPECT_NEAR(mine(at), doubled(at), 1e-9); });
        }
    }
}

TEST(Deposit, KeepsItsDigitsForACrowdOfAnyWeights) {
    const int count = checked_build ? 4000 : 200000;
    const std::function<double(int)> weights[] = {
        [](int n) { return n == 0 ? 1 : 1.2345e-12; },
        [](int n) { return std::pow(10.0, -(n % 1201) / 100.0); },
        [](int) { return 1e30; },
        [](int n) { return n % 3 == 0 ? 0.3 : -0.7; },
    };
    for (const auto& weight : weights) {
        Swarm swarm(Geometry({.cells = {4}, .periodic = {true}}));
        AmrField<double> density(swarm.hierarchy, {.name = "density"});
        swarm.hierarchy.build({});
        swarm.create(std::vector<Point>(count, {0.3}),
                     [&](ParticleTable& table, std::int64_t row, int n) { table.set(row, swarm.weight, weight(n)); });
        swarm.deposit(density, Shape::quadratic);
        EXPECT_LT(error_of(swarm, density[0], Shape::quadratic), 2e-15);
    }
}

TEST(Deposit, ConservesAcrossLevelsWithOneDigestForAnyBoxesAndOrder) {
    for (int seed = 0; seed < (checked_build ? 24 : 150); ++seed) {
        SCOPED_TRACE(seed);
        const auto digest_with = [&](bool is_cut) {
            Dice dice(seed);
            const Geometry geometry = random_geometry(dice, 9);
            AmrSettings settings = random_settings(dice, 2);
            settings.max_box = is_cut ? settings.tile : 0;
            Swarm swarm(geometry, settings);
            AmrField<double> density(swarm.hierarchy, {.name = "density", .centring = {random_index(dice, 0, 1)}});
            swarm.hierarchy.build({}, tagger(random_tags(seed, 2)));
            swarm.create_at_random(dice, 1500, 1);
            swarm.drift();
            if (is_cut) swarm.species.sort();
            swarm.deposit(density, Shape(1 + seed % 3));

            const ParticleTable table = swarm.everyone();
            long double total = 0;
            for (std::int64_t row = 0; row < table.size(); ++row) total += table.get(row, swarm.weight);
            EXPECT_NEAR(integral_of(density) / double(total), 1, 1e-14);
            const std::uint64_t deposited = digest(density);
            for (int coarse = swarm.hierarchy.level_count() - 2; coarse >= 0; --coarse)
                swarm.hierarchy.synchronise(coarse);
            EXPECT_NEAR(integral_of(density) / double(total), 1, 1e-14);
            return deposited;
        };
        EXPECT_EQ(digest_with(true), digest_with(false));
    }
}

// A density of 1, as the corners of a small box in the middle of each cell that no finer level covers.
void create_evenly(Swarm& swarm, Dice& dice) {
    const Hierarchy& hierarchy = swarm.hierarchy;
    std::vector<Point> places;
    std::vector<double> weights;
    for (const Level& level : hierarchy.levels()) {
        const Point size{0.1 + 0.8 * chance(dice), 0.1 + 0.8 * chance(dice), 0.1 + 0.8 * chance(dice)};
        const Box corners{0, level.geometry.active()};
        for_each_cell_of(level, [&](Index cell) {
            if (is_covered(hierarchy, level, cell)) return;
            for_each_point(corners, [&](Index corner) {
                const auto along = [&](int axis) {
                    return level.geometry.coordinate(axis, cell[axis]) +
                           (corner[axis] - 0.5) * size[axis] * level.geometry.spacing()[axis];
                };
                places.push_back({along(0), along(1), along(2)});
                weights.push_back(level.geometry.cell_volume() / double(corners.size()));
            });
        });
    }
    swarm.create(places,
                 [&](ParticleTable& table, std::int64_t row, int n) { table.set(row, swarm.weight, weights[n]); });
}

TEST(Deposit, OfAnEvenDensityIsEvenAcrossLevelsForEveryShapeAndCentring) {
    for (int seed = 0; seed < (checked_build ? 8 : 48); ++seed) {
        SCOPED_TRACE(seed);
        Dice dice(seed);
        const Geometry geometry = random_geometry(dice, 7);
        AmrSettings settings = random_settings(dice, 2);
        settings.tile = settings.ratio.largest();
        settings.buffer = 0;
        Swarm swarm(geometry, settings);
        std::list<AmrField<double>> densities;
        for_each_point(Box{0, geometry.active()}, [&](Index nodal) {
            densities.emplace_back(swarm.hierarchy, FieldSpec{.name = "density", .centring = {nodal}});
        });
        swarm.hierarchy.build({}, tagger(random_tags(seed)));
        create_evenly(swarm, dice);
        for (AmrField<double>& density : densities) {
            for (const Shape shape : {Shape::nearest, Shape::linear, Shape::quadratic}) {
                SCOPED_TRACE(testing::Message()
                             << to_string(density.spec().centring.nodal) << ", shape " << int(shape));
                swarm.deposit(density, shape);
                for (const Level& level : swarm.hierarchy.levels()) {
                    EXPECT_NEAR(minimum(density[level]), 1, 1e-13);
                    EXPECT_NEAR(maximum(density[level]), 1, 1e-13);
                }
            }
        }
    }
}

TEST(Deposit, KeepsInItsCellOnlyTheSharesThatWouldLeaveItsLevel) {
    AmrSettings settings{.max_level = 1, .tile = 2};
    settings.fixed[1] = {{{0.5}, {1}}};
    Swarm swarm(Geometry({.cells = {8}}), settings);
    AmrField<double> density(swarm.hierarchy, {.name = "density"});
    swarm.hierarchy.build({});
    // At the centres of the two cells beside the edge, where the shares are 1/8, 3/4 and 1/8.
    swarm.create({{3.5 / 8}, {8.5 / 16}});
    swarm.deposit(density, Shape::quadratic);
    const std::map<int, double> expected[] = {{{2, 1}, {3, 7}, {4, 8}}, {{8, 14}, {9, 2}}};
    for (const Level& level : swarm.hierarchy.levels())
        EXPECT_TRUE(holds(density[level], [&](const Stored& at) {
            return expected[level].contains(at.point.x) ? expected[level].at(at.point.x) : 0;
        }));
}

// From the third deposit on it tries the scale of the last, which a restart would not know.
TEST(Deposit, OwesNothingToEarlierOnes) {
    Swarm swarm(Geometry({.cells = {16}}));
    AmrField<double> density(swarm.hierarchy, {.name = "density"});
    const std::vector<double> weights{1.1, 1.3, 1e9, 3e9, 1e-30, 0.0, 0.7};
    std::list<AmrField<double>> fresh;
    while (fresh.size() < weights.size())
        fresh.emplace_back(swarm.hierarchy, FieldSpec{.name = "fresh" + std::to_string(fresh.size())});
    swarm.hierarchy.build({});
    for (auto unused = fresh.begin(); const double weight : weights) {
        AmrField<double>& first = *unused++;
        swarm.remove_every(1);
        swarm.create({{0.11}, {0.93}, {0.27}}, [&](ParticleTable& table, std::int64_t row, int n) {
            table.set(row, swarm.weight, weight * std::pow(1.234e-13, n));
        });
        swarm.deposit(first);
        for (int turn = 0; turn < 3; ++turn) {
            swarm.deposit(density);
            EXPECT_EQ(digest(density[0]), digest(first[0])) << weight;
        }
    }
    swarm.create({{0.5}}, [&](ParticleTable& table, std::int64_t row, int) { table.set(row, swarm.weight, HUGE_VAL); });
    const WithoutTraps unsound;
    EXPECT_THAT(refusal([&] { swarm.deposit(density); }), mentions("NaN or infinite"));
}

TEST(Deposit, RefusesAnAmountThatIsNotFinite) {
    const WithoutTraps unsound;
    Swarm swarm(Geometry({.cells = {16}}));
    AmrField<double> density(swarm.hierarchy, {.name = "density"});
    swarm.hierarchy.build({});
    swarm.create({{0.1}, {0.9}, {0.2}}, [&](ParticleTable& table, std::int64_t row, int n) {
        table.set(row, swarm.weight, n > 0 ? HUGE_VAL : 1);
    });
    EXPECT_THAT(refusal([&] { swarm.deposit(density); }), mentions("particle 2 of species 'swarm'", "NaN or infinite"));
}

}  // namespace
}  // namespace ashlar::test
