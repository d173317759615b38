// What "converged" means: nothing that is large elsewhere, or that the equation holds exactly, may loosen it.

#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/measures.hpp"
#include "ashlar/multigrid/project.hpp"
#include "multigrid/manufactured.hpp"

namespace ashlar::test {
namespace {

constexpr double atmosphere = 101325;
constexpr double round_off = 1e-14 * atmosphere;

double bump(Point x, int /*component*/) { return std::sin(pi * x.x) * std::sin(pi * x.y); }

// Levels that close in on a corner of the walls.
AmrSettings into_corner(int levels) {
    AmrSettings settings{.max_level = levels};
    if (levels > 0) settings.fixed[levels] = {{{0, 0}, {1e-9, 1e-9}}};
    return settings;
}

// The answer is a bump on a background that the walls state.
struct Bump {
    Hierarchy hierarchy;
    AmrField<double> u;
    AmrField<double> rhs;

    Bump(Centring centring, int levels, const Boundaries& walls, int components = 1)
        : hierarchy(runtime(), Geometry({.cells = {32, 32}}), into_corner(levels)),
          u(hierarchy, {.name = "u", .components = components, .centring = centring, .boundaries = walls}),
          rhs(hierarchy, {.name = "rhs", .components = components, .centring = centring}) {
        hierarchy.build({});
        set_to(rhs, [](Point x, int n) { return -2 * pi * pi * bump(x, n); });
    }

    [[nodiscard]] double error(const PointRule& background) const {
        return largest_difference(u, [&](Point x, int n) { return background(x, n) + bump(x, n); });
    }
};

PointRule constant(double value) {
    return [=](Point /*x*/, int /*component*/) { return value; };
}

TEST(Tolerance, IgnoresAConstantBackgroundAndFineCells) {
    for (const Centring centring : {Centring::cell(), Centring::node()}) {
        for (const int levels : {0, 4, 20}) {
            Bump plain(centring, levels, dirichlet(0));
            solve(Poisson{}, plain.u, plain.rhs);
            EXPECT_LT(plain.error(constant(0)), 3e-3);
            for (const double guess : {0.0, atmosphere}) {
                SCOPED_TRACE(testing::Message() << levels << " levels, from " << guess);
                Bump raised(centring, levels, dirichlet(atmosphere));
                set_to(raised.u, constant(guess));
                const SolveReport report = solve(Poisson{}, raised.u, raised.rhs);
                EXPECT_NEAR(raised.error(constant(atmosphere)), plain.error(constant(0)), round_off);
                EXPECT_LE(report.iterations, 30);
                EXPECT_LE(solve(Poisson{}, raised.u, raised.rhs).iterations, 2) << "from the solution";
            }
        }
    }
}

TEST(Tolerance, IgnoresASlopingBackground) {
    for (const Centring centring : {Centring::cell(), Centring::node()}) {
        const auto error_with = [&](double slope) {
            Boundaries walls = neumann(0);
            walls.on(Side::low(0), dirichlet(0)).on(Side::high(0), neumann(slope));
            Bump sloping(centring, 3, walls);
            set_to(sloping.rhs, [](Point x, int) { return -square(pi / 2) * std::sin(pi / 2 * x.x); });
            solve(Poisson{}, sloping.u, sloping.rhs);
            return largest_difference(sloping.u, [&](Point x, int) { return slope * x.x + std::sin(pi / 2 * x.x); });
        };
        EXPECT_LT(error_with(0), 1e-3);
        EXPECT_NEAR(error_with(atmosphere), error_with(0), round_off);
    }
}

TEST(Tolerance, IgnoresAStiffRobinWall) {
    for (const Centring centring : {Centring::cell(), Centring::node()}) {
        Bump plain(centring, 0, dirichlet(0));
        solve(Poisson{}, plain.u, plain.rhs);
        for (const double wall : {1.0, atmosphere}) {
            for (const double b : {1e-12, 1e-16, 1e-20}) {
                for (const double guess : {0.0, wall}) {
                    Bump stiff(centring, 0, Boundaries(dirichlet(wall)).on(Side::low(0), robin(1, b, wall)));
                    set_to(stiff.u, constant(guess));
                    solve(Poisson{}, stiff.u, stiff.rhs);
                    EXPECT_NEAR(stiff.error(constant(wall)), plain.error(constant(0)), round_off)
                        << "wall " << wall << ", b " << b << ", from " << guess;
                }
            }
        }
    }
}

// Each backward Euler step takes the bump down by a known factor, far below the tolerance times the background.
TEST(Tolerance, LetsAnImplicitStepGoOnCooling) {
    constexpr double dt = 0.05;
    constexpr int steps = 20;
    for (const bool is_viscous : {false, true}) {
        for (const int levels : {0, 6}) {
            const auto height_after = [&](double wall) {
                Bump warm(Centring::cell(), levels, dirichlet(wall), is_viscous ? 2 : 1);
                set_to(warm.u, [&](Point x, int n) { return wall + bump(x, n); });
                Solver solver;
                for (int step = 0; step < steps; ++step)
                    solver.solve(is_viscous ? Equation(Viscous{.b = dt / 2}) : Helmholtz{.b = dt}, warm.u, warm.u);
                return maximum(warm.u[0]) - wall;
            };
            const double height = height_after(0);
            if (!is_viscous) {
                EXPECT_NEAR(height * std::pow(1 + 2 * pi * pi * dt, steps), 1, 0.01);
            }
            EXPECT_NEAR(height_after(atmosphere), height, round_off) << levels << " levels";
        }
    }
}

// A unit charge in the finest cells has a density of 1e15, beside which the tolerance would let any other source pass.
TEST(Tolerance, IgnoresASourceThatIsDenseInFineCells) {
    for (const Centring centring : {Centring::cell(), Centring::node()}) {
        Bump star(centring, 20, dirichlet(0));
        const auto set_source = [&](double smooth) {
            set_to(star.rhs, [&](Point x, int n) { return -2 * pi * pi * smooth * bump(x, n); });
            set_values(star.rhs[20], [](const Stored& at) { return at.point == Index(3, 3, 0) ? 0x1p50 : 0; });
        };
        set_source(0);
        solve(Poisson{}, star.u, star.rhs);
        const double before = Gathered(star.u[0])({16, 16, 0});
        set_source(1);
        solve(Poisson{}, star.u, star.rhs);
        EXPECT_NEAR(Gathered(star.u[0])({16, 16, 0}) - before, 1, 3e-3);
    }
}

TEST(Tolerance, OfAProjectionIgnoresFineCells) {
    Hierarchy hierarchy(runtime(), Geometry({.cells = {16}}), into_corner(24));
    AmrField<double> velocity(hierarchy, {.name = "velocity", .centring = Centring::face(0)});
    AmrField<double> potential(hierarchy, {.name = "potential", .boundaries = neumann()});
    hierarchy.build({});
    set_to(velocity, [](Point x, int) { return 1 + 1e-8 * std::sin(pi * x.x); });
    project_faces(velocity, potential);
    EXPECT_NEAR(maximum(velocity[0]), 1, 1e-13);
}

TEST(Tolerance, LetsAGoodGuessSaveIterations) {
    Bump warm(Centring::cell(), 2, dirichlet(1));
    const int cold = solve(Poisson{}, warm.u, warm.rhs).iterations;
    EXPECT_EQ(solve(Poisson{}, warm.u, warm.rhs).iterations, 0);
    set_to(warm.rhs, [](Point x, int n) { return -2 * pi * pi * (1 + 1e-7) * bump(x, n); });
    EXPECT_LE(solve(Poisson{}, warm.u, warm.rhs).iterations, cold / 2);
}

// With no tolerance every solve ends at the floor, and two from different guesses must agree to round-off.
TEST(Tolerance, OfZeroIsMetAtTheFloorByEveryOperator) {
    for (const Operator op : all_operators) {
        for (const Walls walls : {Walls::dirichlet, Walls::neumann, Walls::robin, Walls::periodic}) {
            SCOPED_TRACE(testing::Message() << name_of(op) << ", walls " << int(walls));
            Manufactured problem({op, walls, {24, 24}, l_shaped_level()});
            const SolveReport report = problem.solve({.tolerance = 0});
            EXPECT_THAT(report.message, mentions("converged", "round-off floor"));
            EXPECT_LE(report.iterations, 60);
            const double error = problem.error();
            set_to(problem.u, constant(5));
            problem.solve({.tolerance = 0});
            EXPECT_NEAR(problem.error(), error, 1e-13);
        }
    }
}

}  // namespace
}  // namespace ashlar::test
