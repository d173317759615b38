#include <ashlar/ashlar.hpp>

#include "bodies/cut_meshes.hpp"

namespace ashlar::test {
namespace {

// Each component is a sine of its own.
struct Waves {
    double a = 1;  // of the condition on the body
    double b = 0;
    double depth = 0;  // 1 in 3D

    ASHLAR_INLINE Point numbers(int n) const { return {2.0 + n, 3.0 - 2 * n, depth * (1.5 + n)}; }
    ASHLAR_INLINE double operator()(Point at, int n) const { return std::sin(inner(numbers(n), at) + 0.3); }
    ASHLAR_INLINE WallCondition operator()(Wall wall) const {
        return dirichlet((*this)(wall.position, wall.component));
    }
    ASHLAR_INLINE WallCondition operator()(BodyWall wall, int n, double /*time*/) const {
        const double slope = inner(numbers(n), wall.normal) * std::cos(inner(numbers(n), wall.position) + 0.3);
        return robin(a, b, a * (*this)(wall.position, n) + b * slope);
    }
    [[nodiscard]] double laplacian(Point at, int n) const { return -inner(numbers(n), numbers(n)) * (*this)(at, n); }
    // Of the gradient of the divergence.
    [[nodiscard]] double component(Point at, int n, int dimensions) const {
        double sum = 0;
        for (int m = 0; m < dimensions; ++m) sum -= numbers(m)[m] * numbers(m)[n] * (*this)(at, m);
        return sum;
    }
};

enum class Kind : std::uint8_t { poisson, helmholtz, viscous };

struct Outcome {
    double error;
    int iterations;
    std::uint64_t digest;
};

Outcome solve_around_ball(Kind kind, Waves waves, int cells, int dimensions, const AmrSettings& settings) {
    waves.depth = dimensions - 2;
    Hierarchy hierarchy(runtime(), unit_mesh(cells, dimensions), settings);
    const int components = kind == Kind::viscous ? dimensions : 1;
    AmrField<double> u(hierarchy, {.name = "u",
                                   .components = components,
                                   .boundaries = Boundaries(wall_condition(waves)).on_body(body_condition(waves))});
    AmrField<double> rhs(hierarchy, {.name = "rhs", .components = components});
    embed(Body::sphere({0.51, 0.52, waves.depth * 0.53}, 0.27), hierarchy);
    const auto source = [&](Point at, int n) {
        if (kind == Kind::poisson) return waves.laplacian(at, n);
        const double bulk = kind == Kind::viscous ? (2.0 / 3 + 0.5) * waves.component(at, n, dimensions) : 0;
        return 3 * waves(at, n) - 0.7 * (2 * waves.laplacian(at, n) + bulk);
    };
    hierarchy.build([&](const Level& level) { set_in_fluid(rhs[level], source); });
    const Equation equation = kind == Kind::poisson     ? Equation(Poisson{})
                              : kind == Kind::helmholtz ? Equation(Helmholtz{.alpha = 3.0, .b = 0.7, .beta = 2.0})
                                                        : Equation(Viscous{3.0, 0.7, 2.0, 0.5});
    const SolveReport report = solve(equation, u, rhs);
    return {largest_error(u, waves), report.iterations, digest(u)};
}

TEST(CutSolves, HaveOneDigestOnAnyLayout) {
    for (const Kind kind : {Kind::poisson, Kind::viscous}) {
        const Outcome one = solve_around_ball(kind, {1, 0.1}, 16, 2, left_half_refined());
        EXPECT_LT(one.error, 0.02);
        EXPECT_EQ(solve_around_ball(kind, {1, 0.1}, 16, 2, left_half_refined(8)).digest, one.digest);
    }
}

TEST(BodyAccuracy, SolvesAreOfSecondOrder) {
    for (const Kind kind : {Kind::poisson, Kind::helmholtz, Kind::viscous})
        for (const Waves waves : {Waves{1, 0}, Waves{0, 1}, Waves{2, 1}})
            for (const AmrSettings& settings : {AmrSettings{}, left_half_refined()}) {
                SCOPED_TRACE(testing::Message()
                             << int(kind) << ", a = " << waves.a << ", levels " << settings.max_level + 1);
                const Outcome coarse = solve_around_ball(kind, waves, 32, 2, settings);
                const Outcome fine = solve_around_ball(kind, waves, 128, 2, settings);
                const bool is_first_order = kind == Kind::viscous && waves.b != 0;
                EXPECT_GT(std::log2(coarse.error / fine.error) / 2, is_first_order ? 0.8 : 1.7) << fine.error;
                EXPECT_LE(fine.iterations, 30);
            }
}

TEST(BodyAccuracy, SolvesIn3DHaveOneDigestAndAreOfSecondOrder) {
    for (const Kind kind : {Kind::helmholtz, Kind::viscous}) {
        const Outcome coarse = solve_around_ball(kind, {}, 16, 3, left_half_refined());
        EXPECT_EQ(solve_around_ball(kind, {}, 16, 3, left_half_refined(8)).digest, coarse.digest);
        EXPECT_GT(coarse.error / solve_around_ball(kind, {}, 32, 3, left_half_refined()).error, 3.2);
    }
}

Body annulus() {
    return Body::sphere({0.5, 0.5, 0}, 0.15).numbered(1) | (~Body::sphere({0.5, 0.5, 0}, 0.45)).numbered(2);
}

TEST(CutSolves, GiveTheHeatThatFlowsIntoEachBody) {
    Hierarchy hierarchy(runtime(), unit_mesh(16, 2), left_half_refined());
    AmrField<double> u(
        hierarchy, {.name = "u", .boundaries = Boundaries(neumann()).on_body(dirichlet(0)).on_body(1, dirichlet(1))});
    AmrField<double> flux(hierarchy, {.name = "flux"});
    embed(annulus(), hierarchy);
    hierarchy.build([](const Level&) {});
    const Helmholtz conduction{.a = 0, .beta = 2.0};
    solve(conduction, u, flux);
    wall_fluxes(conduction, u, flux);
    const std::vector<double> heat = wall_integral(flux);
    EXPECT_NEAR(heat[2] / (4 * pi / std::log(3.0)), 1, 0.02);
    EXPECT_NEAR(heat[1] + heat[2], 0, 1e-7);
}

struct HotOutside {
    ASHLAR_INLINE WallCondition operator()(BodyWall wall, int /*component*/, double /*time*/) const {
        return dirichlet(std::abs(wall.position.x - 0.5) < 0.5 ? 2 : 1e6);
    }
};

TEST(CutSolves, AskForConditionsWithinAPeriodicDomain) {
    const Geometry mesh({.cells = {8, 8}, .periodic = {true, false}});

    const Layout layout = cut_by(Body::half_space({0, 0.3, 0}, {0, 1, 0}), mesh);
    Field<double> u(layout, {.name = "u", .boundaries = Boundaries(neumann()).on_body(body_condition(HotOutside{}))});
    solve(Poisson{}, u, Field<double>(layout, {.name = "rhs"}));
    EXPECT_LT(largest_error(u, [](Point, int) { return 2; }), 1e-8);
}

TEST(CutSolves, WorkOnAnRZMesh) {
    const auto radius = [](Point at) { return length_of(at - Point{0, 0.5, 0}); };
    const Body shell = Body::sphere({0, 0.5, 0}, 0.2).numbered(1) | ~Body::sphere({0, 0.5, 0}, 0.45);
    const Layout layout =
        cut_by(shell, Geometry({.cells = {16, 32}, .hi = {0.5, 1}, .coordinates = Coordinates::cylindrical}));
    Field<double> u(
        layout,
        {.name = "u", .boundaries = Boundaries(neumann()).on_body(dirichlet(1 / 0.45)).on_body(1, dirichlet(5))});
    solve(Poisson{}, u, Field<double>(layout, {.name = "rhs"}));
    EXPECT_LT(largest_error(u, [&](Point at, int) { return 1 / radius(at); }), 0.03);
}

struct Turning {
    ASHLAR_INLINE WallCondition operator()(BodyWall wall, int n, double /*time*/) const {
        return dirichlet(n == 0 ? 0.5 - wall.position.y : wall.position.x - 0.5);
    }
};

double torque_on(int body, const AmrField<double>& traction) {
    return wall_integral("torque", traction, [] ASHLAR_KERNEL(BodyWall wall, View<const double> force) {
        return (wall.position.x - 0.5) * force(wall.cell, 1) - (wall.position.y - 0.5) * force(wall.cell, 0);
    })[body];
}

// A Laplacian would give the same flow, and the wrong torque.
TEST(CutSolves, GiveTheTorqueOfCouettesFlow) {
    Hierarchy hierarchy(runtime(), unit_mesh(64, 2));
    AmrField<double> u(
        hierarchy, {.name = "u",
                    .components = 2,
                    .boundaries = Boundaries(dirichlet()).on_body(dirichlet()).on_body(1, body_condition(Turning{}))});
    AmrField<double> traction(hierarchy, {.name = "traction", .components = 2});
    embed(annulus(), hierarchy);
    hierarchy.build([](const Level&) {});
    solve(Viscous{.alpha = 0.0}, u, traction);
    wall_fluxes(Viscous{.alpha = 0.0}, u, traction);
    EXPECT_NEAR(torque_on(1, traction) / (-4 * pi * square(0.15) / (1 - 1.0 / 9)), 1, 0.01);
}

TEST(CutSolves, TreatEachSealedPocketByItself) {
    const Body ring = Body::sphere({0.5, 0.5, 0}, 0.4) - Body::sphere({0.5, 0.5, 0}, 0.25);
    Hierarchy hierarchy(runtime(), unit_mesh(16, 2), left_half_refined(8));
    AmrField<double> u(hierarchy, {.name = "u", .boundaries = Boundaries(dirichlet(3)).on_body(neumann())});
    AmrField<double> rhs(hierarchy, {.name = "rhs"});
    embed(ring, hierarchy);
    const auto is_inside = [](Point at) { return length_of(at - Point{0.5, 0.5, 0}) < 0.3; };
    hierarchy.build(
        [&](const Level& level) { set_in_fluid(rhs[level], [&](Point at, int) { return is_inside(at) ? 2 : 0; }); });
    EXPECT_THAT(refusal([&] { solve(Poisson{}, u, rhs); }), mentions("no solution", "around (0.", "mean is 2"));
    EXPECT_NEAR(solve(Poisson{}, u, rhs, {.absolute_tolerance = 1e-9, .remove_mean = true}).means_removed[0], 2, 1e-12);
    EXPECT_LT(largest_error(u, [&](Point at, int) { return is_inside(at) ? 0 : 3; }), 1e-8);
}

TEST(CutSolves, ApplyTheEquationPerUnitOfFluid) {
    const Layout layout = cut_by(annulus(), unit_mesh(8, 2));
    Field<double> u(layout, {.name = "u", .boundaries = Boundaries(neumann()).on_body(neumann())});
    Field<double> result(layout, {.name = "result"});
    fill(u, 2);
    ashlar::apply(Helmholtz{.a = 3}, u, result);
    EXPECT_LT(largest_error(result, [](Point, int) { return 6; }), 1e-12);
}

TEST(CutSolves, RefuseWhatTheyCannotDo) {
    const Layout layout = cut_by(annulus(), unit_mesh(8, 2));
    const auto refusal_for = [&](const Equation& equation, const FieldSpec& spec) {
        Field<double> u(layout, spec);
        return refusal([&] { solve(equation, u, Field<double>(layout, spec)); });
    };
    EXPECT_THAT(refusal_for(Poisson{}, {.name = "u", .boundaries = Boundaries(dirichlet()).on_body(1, neumann())}),
                mentions("no condition on body 2 at (", "on_body"));
    EXPECT_THAT(refusal_for(Poisson{}, {.name = "u",
                                        .centring = Centring::node(),
                                        .boundaries = Boundaries(dirichlet()).on_body(dirichlet())}),
                mentions("on nodes", "neumann()"));
    EXPECT_THAT(refusal_for(Viscous{.alpha = 0.0},
                            {.name = "u", .components = 2, .boundaries = Boundaries(dirichlet()).on_body(neumann())}),
                mentions("free to drift"));
}

TEST(CutProjections, LeaveNoFlowOutOfAnyCell) {
    Hierarchy hierarchy(runtime(), unit_mesh(16, 2, true), left_half_refined(8));
    AmrField<double> x(hierarchy, {.name = "x", .centring = Centring::face(0)});
    AmrField<double> y(hierarchy, {.name = "y", .centring = Centring::face(1)});
    AmrField<double> potential(hierarchy, {.name = "potential", .boundaries = Boundaries().on_body(neumann())});
    embed(Body::sphere({0.51, 0.52, 0}, 0.2), hierarchy);
    hierarchy.build([&](const Level& level) { fill(x[level], 1); });
    project_faces({x, y}, potential);
    for (const Level& level : hierarchy.levels()) {
        const auto flow = [&](const Field<double>& faces) {
            Field<double> open = cuts_of(level.layout, CutQuantity::aperture, 1, faces.centring());
            multiply(open, open, faces);
            return Gathered(open);
        };
        const Gathered along_x = flow(x[level]);
        const Gathered along_y = flow(y[level]);
        for_each_cell_of(level, [&](Index cell) {
            EXPECT_NEAR(along_x(cell + Index::unit(0)) - along_x(cell) + along_y(cell + Index::unit(1)) - along_y(cell),
                        0, 1e-9);
        });
    }
    EXPECT_GT(maximum(x[1]), 1.5);
}

TEST(CutProjections, KeepAUniformFlowAlongATiltedWall) {
    for (const int dimensions : {2, 3}) {
        const Point along{1, dimensions == 3 ? 0.21 : 0.3, 0.2};
        const Point normal{-0.3, 1, dimensions == 3 ? 0.45 : 0};
        Hierarchy hierarchy(runtime(), unit_mesh(dimensions == 3 ? 4 : 8, dimensions), left_half_refined());
        AmrField<double> u(hierarchy, {.name = "u", .components = dimensions, .ghosts = 1, .boundaries = neumann()});
        AmrField<double> potential(hierarchy, {.name = "potential",
                                               .centring = Centring::node(),
                                               .boundaries = Boundaries(neumann()).on(Side::high(0), dirichlet())});
        embed(Body::half_space({0.5, 0.4, dimensions == 3 ? 0.5 : 0}, normal), hierarchy);
        const auto stream = [&](Point, int n) { return along[n]; };
        hierarchy.build([&](const Level& level) { set_in_fluid(u[level], stream); });
        project_cells(u, potential, 1.0, {.absolute_tolerance = 1e-11});
        EXPECT_LT(largest_error(u, stream), dimensions == 3 ? 0.01 : 1e-9);
    }
}

// The flow past a cylinder, whose far field the sides are given.
TEST(BodyAccuracy, TheProjectionOfCellsGivesPotentialFlow) {
    const Point centre{0.51, 0.52, 0};
    const auto exact = [&](Point at, int n) {
        const Point way = at - centre;
        const double r2 = square(way.x) + square(way.y);
        return n == 0 ? 1 + 0.04 * (square(way.y) - square(way.x)) / square(r2) : -0.08 * way.x * way.y / square(r2);
    };
    const auto mean_error = [&](int cells, int max_box) {
        Hierarchy hierarchy(runtime(), unit_mesh(cells, 2), left_half_refined(max_box));
        const Formula far(runtime(), "-0.04*(x - 0.51)/((x - 0.51)^2 + (y - 0.52)^2)",
                          place_and_time(unit_mesh(cells, 2)));
        AmrField<double> u(hierarchy, {.name = "u", .components = 2, .ghosts = 1, .boundaries = neumann()});
        AmrField<double> error(hierarchy, {.name = "error", .components = 2});
        AmrField<double> potential(hierarchy,
                                   {.name = "potential", .centring = Centring::node(), .boundaries = dirichlet(far)});
        embed(Body::sphere(centre, 0.2), hierarchy);
        hierarchy.build([&](const Level& level) { fill(u[level].subfield(0), 1); });
        EXPECT_LE(project_cells(u, potential).iterations, 20);
        for (const Level& level : hierarchy.levels()) {
            set_in_fluid(error[level], exact);
            axpy(error[level], -1, u[level]);
        }
        return norm_1(error, all_components);
    };
    EXPECT_EQ(mean_error(32, 8), mean_error(32, Layout::no_limit));
    EXPECT_GT(mean_error(32, Layout::no_limit) / mean_error(128, Layout::no_limit), 12);
}

}  // namespace
}  // namespace ashlar::test
