// Problems that defeat plain multigrid, with default options.

#include "ashlar/mesh/measures.hpp"
#include "multigrid/manufactured.hpp"

namespace ashlar::test {
namespace {

// Both smooth and rough.
double source_at(Point x, int /*component*/) { return 1 + std::sin(4e3 * x.x + 7e3 * square(x.y) + 9e3 * x.z * x.x); }

struct Medium {
    DomainSpec domain;
    std::vector<Zone> second_level{};  ///< refined twice
    Centring centring{};
    PointRule beta{};  ///< on cells; 1 if empty
};

// Solves Poisson's equation between zero walls, and checks the residual afresh.
int iterations_for(const Medium& medium, double tolerance = 1e-10) {
    AmrSettings settings;
    if (!medium.second_level.empty()) {
        settings.max_level = 2;
        settings.fixed[2] = medium.second_level;
    }
    Hierarchy hierarchy(runtime(), Geometry(medium.domain), settings);
    AmrField<double> u(hierarchy, {.name = "u", .centring = medium.centring, .boundaries = dirichlet(0)});
    AmrField<double> rhs(hierarchy, {.name = "rhs", .centring = medium.centring});
    AmrField<double> beta(
        hierarchy, {.name = "beta", .ghosts = 1, .boundaries = neumann(), .interpolation = Interpolation::constant});
    hierarchy.build([](const Level&) {});
    set_to(rhs, source_at);
    if (medium.beta) set_to(beta, medium.beta);
    beta.fill_ghosts();
    const Poisson equation{medium.beta ? Coefficient(beta) : 1.0};

    const SolveReport report = solve(equation, u, rhs, {.tolerance = tolerance, .must_converge = false});
    EXPECT_TRUE(report.converged()) << report.message;
    residual(equation, u, rhs, rhs);
    EXPECT_LE(largest_magnitude(rhs), 2 * tolerance);
    return report.iterations;
}

TEST(Robustness, StretchedCellsTakeNoMoreIterations) {
    constexpr int n = checked_build ? 16 : 64;
    for (const std::vector<double>& shape :
         {std::vector{1.0, 1.0, 2.0}, {1, 1, 4}, {1, 1, 8}, {1, 1, 32}, {8, 8, 1}, {1, 3, 10}}) {
        SCOPED_TRACE(testing::PrintToString(shape));
        EXPECT_LE(iterations_for({{.cells = {n, n, n}, .hi = shape}}), 12);
        EXPECT_LE(iterations_for({.domain = {.cells = {16, 16, 16}, .hi = shape}, .centring = Centring::node()}), 15);
    }
}

TEST(Robustness, StretchedCellsOnAHierarchy) {
    for (const Centring centring : {Centring::cell(), Centring::node()})
        for (const double height : {0.1, 10.0})
            EXPECT_LE(iterations_for({.domain = {.cells = {32, 32}, .hi = {1, height}},
                                      .second_level = {{{0.4, 0.3 * height}, {0.6, 0.5 * height}}},
                                      .centring = centring}),
                      15);
}

// The cycle leaves out coarse grids and sweeps as the mass takes over from diffusion.
TEST(Robustness, AnyMassConvergesOnAHierarchy) {
    AmrSettings settings{.max_level = 2};
    settings.fixed[2] = {{{0.4, 0.3}, {0.6, 0.5}}};
    Hierarchy hierarchy(runtime(), Geometry({.cells = {32, 32}}), settings);
    AmrField<double> u(hierarchy, {.name = "u", .boundaries = dirichlet(0)});
    AmrField<double> rhs(hierarchy, {.name = "rhs"});
    hierarchy.build([](const Level&) {});
    for (const double mass : {1.0, 1e2, 1e3, 1e4, 3e4, 1e5, 1e6, 1e9}) {
        const Helmholtz equation{.a = mass};
        set_to(u, [](Point, int) { return 0.0; });
        set_to(rhs, source_at);
        EXPECT_LE(solve(equation, u, rhs, {.tolerance = 1e-10}).iterations, 12) << mass;
        residual(equation, u, rhs, rhs);
        EXPECT_LE(largest_magnitude(rhs), 2e-10) << mass;
    }
}

TEST(Robustness, AnyCountOfCellsCoarsens) {
    for (const std::vector<int>& cells :
         {std::vector{1}, {2}, {3}, {127}, {1, 1, 1}, {65, 65}, {67, 3}, {1, 97}, {17, 19, 23}, {33, 2, 31}})
        for (const Centring centring : {Centring::cell(), Centring::node()})
            for (const bool periodic : {false, true}) {
                SCOPED_TRACE(testing::PrintToString(cells));
                std::vector<bool> sides(cells.size(), periodic);
                sides.back() = false;
                EXPECT_LE(iterations_for({.domain = {.cells = cells, .periodic = sides}, .centring = centring}), 15);
            }
}

// Every other source is uniform but for its last digits, as a deposit of evenly spread particles is.
TEST(Robustness, AThinAxisMayBeLeftUnrefinedAndASourceMayBeRoundOff) {
    for (int trial = 0; trial < 96; ++trial) {
        Dice dice(trial);
        const int thin = dice.roll(0, 1);
        const int width = trial < 48 ? 1 : dice.roll(2, 3);
        const Index cells = Index(dice.roll(20, 33)).with(thin, width);
        const Centring centring = trial % 4 == 0 ? Centring::cell() : Centring::node();
        const bool is_periodic = !dice.one_in(4);
        const double start = 0.01 * dice.roll(0, 40);
        const double end = dice.one_in(2) ? 1 : 0.7;
        const Zone zone = thin == 0 ? Zone{{0, start}, {1, end}} : Zone{{start, 0}, {end, 1}};
        Hierarchy hierarchy(
            runtime(), Geometry({.cells = {cells.x, cells.y}, .periodic = {is_periodic, is_periodic}}),
            {.max_level = 1, .ratio = Index(2 << dice.roll(0, 1)).with(thin, 1), .tile = 4, .fixed = {{1, {zone}}}});
        AmrField<double> u(hierarchy, {.name = "u", .centring = centring, .boundaries = neumann()});
        AmrField<double> rhs(hierarchy, {.name = "rhs", .centring = centring});
        hierarchy.build({});
        const double size = dice.one_in(2) ? 1 : 1e-15 * dice.roll(1, 20);
        set_to(rhs, [&](Point x, int n) { return 1 + size * source_at(x, n); });
        const SolveReport report = solve(Poisson{}, u, rhs, {.remove_mean = true, .must_converge = false});
        EXPECT_TRUE(report.converged() && report.iterations <= 15)
            << "trial " << trial << ", " << to_string(cells) << ", periodic " << is_periodic << ": " << report.message;
    }
}

TEST(Robustness, CoefficientsThatDifferByAxisNeedNoTuning) {
    const Layout layout(runtime(), Geometry({.cells = {48, 48}}));
    Field<double> u(layout, {.name = "u", .boundaries = dirichlet(0)});
    Field<double> rhs(layout, {.name = "rhs"});
    Field<double> along(layout, {.name = "along", .centring = Centring::face(0)});
    Field<double> across(layout, {.name = "across", .centring = Centring::face(1)});
    set_values(rhs, [](const Stored& at) { return noise(at.point, 1); });
    set_values(along, [](const Stored& at) { return 1 + at.point.y / 48.0; });
    set_values(across, [](const Stored&) { return 1000; });
    EXPECT_LE(solve(Poisson{{along, across}}, u, rhs).iterations, 15);
}

double droplets(Point x, int /*component*/) {
    const auto within = [&](double cx, double cy, double radius) {
        return square(x.x - cx) + square(x.y - cy) + square(x.z - 0.5) < square(radius);
    };
    return within(0.3, 0.35, 0.16) || within(0.66, 0.5, 0.13) || within(0.4, 0.75, 0.08) ? 1000 : 1;
}

double bubbles(Point x, int component) { return 1 / droplets(x, component); }
double layers(Point x, int /*component*/) { return int(7 * x.y + 2 * x.x) % 2 == 0 ? 1000 : 1; }
double rubble(Point x, int /*component*/) {
    return std::pow(1000, noise(Index(int(21 * x.x), int(21 * x.y), int(21 * x.z)), 3));
}

TEST(Robustness, JumpingCoefficientsConverge) {
    for (const PointRule& beta : {PointRule(droplets), PointRule(bubbles), PointRule(layers), PointRule(rubble)}) {
        for (const Centring centring : {Centring::cell(), Centring::node()}) {
            EXPECT_LE(iterations_for({{.cells = {64, 64}}, {}, centring, beta}, 1e-8), 30);
            EXPECT_LE(iterations_for({{.cells = {24, 24, 24}}, {}, centring, beta}, 1e-8), 30);
            // The edge of each level cuts through jumps.
            const Zone zone{{0.3, 0.3}, {0.6, 0.55}};
            EXPECT_LE(iterations_for({{.cells = {32, 32}}, {zone}, centring, beta}, 1e-8), 30);
        }
    }
}

TEST(Robustness, ABubbleMayCrossTheEdgesOfLevels) {
    for (const double height : {1.0, 16.0}) {
        for (const double contrast : {1e-5, 1e-3, 1e3, 1e5}) {
            SCOPED_TRACE(testing::Message() << "height " << height << ", contrast " << contrast);
            const PointRule bubble = [=](Point x, int) {
                return square(x.x - 0.5) + square(x.y / height - 0.5) < 0.04 ? contrast : 1;
            };
            const Medium medium{
                {.cells = {64, 64}, .hi = {1, height}}, {{{0.27, 0.27 * height}, {0.5, 0.62 * height}}}, {}, bubble};
            EXPECT_LE(iterations_for(medium, 1e-6), 30);
        }
    }
}

TEST(Robustness, RaggedLevelsConverge) {
    for (int seed = 0; seed < 12; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice(seed);
        const AmrSettings settings = random_settings(dice, 2);
        Hierarchy hierarchy(
            runtime(), Geometry({.cells = {dice.roll(9, 30), dice.roll(9, 30)}, .periodic = {dice.one_in(2), false}}),
            settings);
        const Centring centring = seed % 2 == 0 ? Centring::cell() : Centring::node();
        AmrField<double> u(hierarchy, {.name = "u", .centring = centring, .boundaries = robin(3, 1, 1)});
        AmrField<double> rhs(hierarchy, {.name = "rhs", .centring = centring});
        hierarchy.build([](const Level&) {}, tagger(random_tags(seed, 5)));
        set_to(rhs, source_at);
        EXPECT_LE(solve(Poisson{}, u, rhs).iterations, 15);
    }
}

TEST(Robustness, ALargeBulkViscosityOrContrastConverges) {
    const Layout layout(runtime(), Geometry({.cells = {48, 48}}));
    Field<double> u(layout, {.name = "u", .components = 2, .boundaries = dirichlet(0)});
    Field<double> rhs(layout, {.name = "rhs", .components = 2});
    Field<double> eta(layout, {.name = "eta", .ghosts = 1});
    set_values(rhs, [](const Stored& at) { return noise(at.point, at.component); });
    set_values(eta,
               [&](const Stored& at) { return droplets(layout.geometry().position(at.point.x, at.point.y, 0), 0); });
    eta.mark_written(1);
    for (const Viscous& equation : {Viscous{.kappa = 20.0}, Viscous{.eta = eta}}) {
        u.discard();
        EXPECT_LE(solve(equation, u, rhs, {.tolerance = 1e-8}).iterations, 100);
    }
}

}  // namespace
}  // namespace ashlar::test
