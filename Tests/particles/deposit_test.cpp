#include "ashlar/mesh/measures.hpp"
#include "particles/swarm.hpp"

namespace ashlar::test {
namespace {

// The B-splines, as functions of the distance in cells.
long double spline(Shape shape, long double distance) {
    const long double d = std::abs(distance);
    if (shape == Shape::nearest) return distance >= -0.5L && distance < 0.5L ? 1 : 0;
    if (shape == Shape::linear) return std::max(1 - d, 0.0L);
    return d < 0.5L ? 0.75L - d * d : d < 1.5L ? (1.5L - d) * (1.5L - d) / 2 : 0;
}

// With the images in periodic sides and in walls.
long double weight_along(const Geometry& geometry, int axis, Shape shape, double particle, double point) {
    if (axis >= geometry.dimensions()) return 1;
    const long double lo = geometry.lo()[axis];
    const long double length = geometry.hi()[axis] - lo;
    long double total = 0;
    const auto add = [&](long double image) { total += spline(shape, (image - point) / geometry.spacing()[axis]); };
    for (int period = -2; period <= 2; ++period) {
        if (geometry.periodic()[axis] != 0) {
            add(particle + period * length);
        } else {
            add(particle + 2 * period * length);
            add(2 * lo - particle + 2 * period * length);
        }
    }
    return total / geometry.spacing()[axis];
}

// As a share of the largest density.
double error_of(const Swarm& swarm, const Field<double>& density, Shape shape) {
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
                term *= weight_along(geometry, axis, shape, table.position(row)[axis], x[axis]);
            const long double total = expected + (term + lost);
            lost = (term + lost) - (total - expected);
            expected = total;
        }
        error = std::max(error, std::abs(found(point) - expected));
    });
    return double(error) / norm_max(density);
}

// Over the cells that no finer level covers.
double integral_of(const AmrField<double>& density) {
    const Hierarchy& hierarchy = density.hierarchy();
    long double total = 0;
    for (const Level& level : hierarchy.levels()) {
        const Gathered values(density[level]);
        for_each_cell_of(level, [&](Index cell) {
            if (level + 1 < hierarchy.level_count() &&
                times_covered(hierarchy[level + 1].layout.boxes(), cell * hierarchy.ratio()) > 0)
                return;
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
        const auto shape = Shape(1 + seed % 3);
        Swarm swarm(random_geometry(dice, 6), {.tile = 2, .max_box = dice.roll(2, 6)});
        AmrField<double> density(swarm.hierarchy, {.name = "density", .centring = {random_index(dice, 0, 1)}});
        swarm.hierarchy.build({});
        swarm.create_at_random(dice, seed % 2 == 0 ? 8 : 160, 2);
        swarm.drift();
        swarm.deposit(density, shape);
        EXPECT_LT(error_of(swarm, density[0], shape), 1e-14);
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

TEST(Deposit, OfAnEvenLatticeIsEvenAcrossLevelsWhereNoCloudCrossesThem) {
    AmrSettings settings{.max_level = 1, .tile = 2};
    settings.fixed[1] = {{{0, 0.25}, {0.5, 0.5}}, {{0.25, 0.5}, {0.5, 0.75}}};
    for (const auto& [centring, shape] : {std::pair{Centring::node(), Shape::linear},
                                          {Centring::cell(), Shape::nearest},
                                          {Centring::face(1), Shape::nearest}}) {
        Swarm swarm(Geometry({.cells = {8, 8}}), settings);
        AmrField<double> density(swarm.hierarchy, {.name = "density", .centring = centring});
        swarm.hierarchy.build({});
        std::vector<Point> lattice;
        for_each_point(Box::of_extent({32, 32, 1}),
                       [&](Index n) { lattice.push_back({(n.x + 0.5) / 32, (n.y + 0.5) / 32}); });
        swarm.create(lattice);
        swarm.deposit(density, shape);
        for (const Level& level : swarm.hierarchy.levels())
            EXPECT_TRUE(holds(density[level], [](const Stored&) { return 1024; }));
    }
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
