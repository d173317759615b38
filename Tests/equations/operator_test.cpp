#include "ashlar/fft/fft.hpp"
#include "ashlar/mesh/arithmetic.hpp"
#include "ashlar/mesh/boundary_function.hpp"
#include "ashlar/multigrid/set_fluxes.hpp"
#include "equations/meshes.hpp"

namespace ashlar::test {
namespace {

// `mass u - div grad u`, on any mesh.
Operator diffusion(double mass, Preconditioner preconditioner = {}) {
    return {.apply =
                [mass](Operand& on) {
                    const Metric metric = on.u.layout().metric();
                    if (mass != 0) linear_combination(on.result(), mass, on.u, 0, on.u);
                    set_fluxes("diffuse", on, reads(on.u, Reach{1}),
                               [=] ASHLAR_KERNEL(int i, int j, int k, int axis, int n, View<const double> u) {
                                   return (u(Index(i, j, k) - Index::unit(axis), n) - u(i, j, k, n)) *
                                          metric.inverse_distance(axis, {i, j, k});
                               });
                },
            .preconditioner = std::move(preconditioner)};
}

Boundaries mixed_walls() {
    return Boundaries(dirichlet(0.5)).on(Side::high(0), neumann(1)).on(Side::low(1), robin(2, 1, -1));
}

TEST(Operator, ThatRestatesABuiltInEquationHasItsSolutionByEveryMethod) {
    for (const Mesh& mesh : {Mesh({.cells = {16, 16}}, 3), Mesh({.cells = {8, 8, 8}}, 2),
                             Mesh({.cells = {16, 16}, .coordinates = Coordinates::cylindrical}, 2)}) {
        const FieldSpec spec{.name = "u", .components = 2, .boundaries = mixed_walls()};
        const Levels rhs = mesh.field(spec, rough);
        Levels expected = mesh.field(spec);
        solve(Helmholtz{.a = 3}, expected, rhs);
        for (const Krylov method : {Krylov::cg, Krylov::bicgstab, Krylov::gmres}) {
            Levels own = mesh.field(spec);
            const SolveReport report =
                solve(diffusion(3, Preconditioner::cycle(Poisson{5})), own, rhs, {.method = method});
            EXPECT_LT(distance_between(own, expected), 1e-9);
            EXPECT_LE(report.iterations, 18);
            EXPECT_EQ(std::ssize(report.history), report.iterations + 1);
            Levels built_in = mesh.field(spec);
            EXPECT_LE(solve(Helmholtz{.a = 3}, built_in, rhs, {.method = method}).iterations, 18);
            EXPECT_LT(distance_between(built_in, expected), 1e-9);
        }
        Levels left = mesh.field(spec);
        Levels own_left = mesh.field(spec);
        apply(Helmholtz{.a = 3}, rhs, left);
        apply(diffusion(3), rhs, own_left);
        EXPECT_LT(distance_between(own_left, left), 1e-9);
    }
}

TEST(Operator, TakesAnyPreconditioner) {
    const Mesh mesh({.cells = {16, 12}}, 1);
    const FieldSpec spec{.name = "u", .boundaries = dirichlet(1)};
    const Levels rhs = mesh.field(spec, rough);
    Levels expected = mesh.field(spec);
    solve(Helmholtz{}, expected, rhs);
    const auto iterations_with = [&](Preconditioner preconditioner, SolveOptions options = {}) {
        Levels u = mesh.field(spec);
        const int iterations = solve(diffusion(1, std::move(preconditioner)), u, rhs, options).iterations;
        EXPECT_LT(distance_between(u, expected), 1e-9);
        return iterations;
    };
    EXPECT_LE(iterations_with({}, {.method = Krylov::cg}), 120);
    EXPECT_LE(iterations_with({}, {.max_iterations = 400, .method = Krylov::bicgstab}), 200);
    EXPECT_LE(iterations_with({}, {.restart = 100}), 120);
    EXPECT_LE(iterations_with(Preconditioner::function([](const Levels& residual, Levels& correction) {
                  solve(Helmholtz{.a = 1e40, .b = 1e40}, Unknown(correction).homogeneous(), residual,
                        {.tolerance = 1e-3});
              })),
              5);
    if (has_fft()) {
        EXPECT_LE(iterations_with(Preconditioner::transform(Helmholtz{})), 3);
    }
}

TEST(Operator, ReachesTheMeanThatASingularPreconditionerMisses) {
    for (const int levels : {1, 2}) {
        const Mesh mesh({.cells = {16, 16}, .periodic = {true, false}}, levels);
        const FieldSpec spec{.name = "u", .components = 2, .boundaries = neumann()};
        std::vector<Preconditioner> singular{Preconditioner::cycle(Poisson{1e3})};
        if (has_fft() && levels == 1) singular.push_back(Preconditioner::transform(Poisson{1e-3}));
        for (const double roughness : {0, 1}) {
            const Levels rhs = mesh.field(spec, [&](Point at, int n) { return 5 + roughness * rough(at, n); });
            Levels expected = mesh.field(spec);
            solve(Helmholtz{.a = 3}, expected, rhs);
            for (const Preconditioner& preconditioner : singular) {
                Levels u = mesh.field(spec);
                EXPECT_LE(solve(diffusion(3, preconditioner), u, rhs).iterations, 25);
                EXPECT_LT(distance_between(u, expected), 1e-9);
            }
        }
    }
}

TEST(Operator, KeepsOneScaleOfAFunctionForBiCgStab) {
    const Mesh mesh({.cells = {64}}, 1);
    const FieldSpec spec{.name = "u", .boundaries = dirichlet(0)};
    const Levels rhs = mesh.field(spec, rough);
    const Operator own = diffusion(1000, Preconditioner::function([](const Levels& residual, Levels& correction) {
                                       solve(Helmholtz{}, correction, residual);
                                   }));
    Levels u = mesh.field(spec);
    Levels again = mesh.field(spec);
    EXPECT_LE(solve(own, u, rhs, {.method = Krylov::bicgstab}).iterations,
              2.5 * solve(own, again, rhs, {.restart = 100}).iterations);
}

TEST(Operator, MayWorkBoxByBoxOnTheHost) {
    const Mesh mesh({.cells = {4}}, 1);
    const Operator doubling{.apply =
                                [](Operand& on) {
                                    for (int box = 0; box < on.u.layout().local_count(); ++box) {
                                        const HostBox<double> u = on.u.to_host(box);
                                        HostBox<double> left = on.result().to_host(box);
                                        for (int i = u.points().lo.x; i <= u.points().hi.x; ++i)
                                            left({i, 0, 0}) = 2 * u({i, 0, 0});
                                        on.result().from_host(left);
                                    }
                                },
                            .ghosts = 0};
    Levels u = mesh.field({.name = "u"});
    const Levels rhs = mesh.field({.name = "rhs"}, [](Point at, int) { return at.x; });
    solve(doubling, u, rhs);
    EXPECT_LT(error_of(u, [](Point at, int) { return at.x / 2; }), 1e-10);
}

// Fourth-order differences of two components that drive each other, which makes it far from symmetric.
Operator coupled_wide_stencil() {
    return {.apply =
                [](Operand& on) {
                    const double per_width = on.u.geometry().inverse_spacing().x;
                    for_each_cell("wide", reads(on.u, Reach{2}), writes(on.result()),
                                  [=] ASHLAR_KERNEL(int i, int j, int k, View<const double> u, View<double> left) {
                                      for (int n = 0; n < 2; ++n) {
                                          const auto ring = [&](int r) {
                                              return u(i - r, j, k, n) + u(i + r, j, k, n) + u(i, j - r, k, n) +
                                                     u(i, j + r, k, n);
                                          };
                                          left(i, j, k, n) =
                                              (60 * u(i, j, k, n) - 16 * ring(1) + ring(2)) / 12 * square(per_width) +
                                              (n == 0 ? 30 : -30) * u(i, j, k, 1 - n);
                                      }
                                  });
                },
            .preconditioner = Preconditioner::cycle(Poisson{}),
            .ghosts = 2};
}

TEST(Operator, MayBeWideAndCoupleItsComponents) {
    const auto exact = [](Point at, int n) { return std::sin(pi * (n + 1) * at.x) * std::sin(pi * at.y); };
    const auto error_with = [&](int cells, int levels) {
        const Mesh mesh({.cells = {cells, cells}}, levels);
        Levels u = mesh.field({.name = "u", .components = 2, .boundaries = dirichlet(0)});
        const Levels rhs = mesh.field(u[0].spec(), [&](Point at, int n) {
            return pi * pi * (n == 0 ? 2 : 5) * exact(at, n) + (n == 0 ? 30 : -30) * exact(at, 1 - n);
        });
        EXPECT_LE(solve(coupled_wide_stencil(), u, rhs).iterations, 30);
        return error_of(u, exact);
    };
    EXPECT_NEAR(error_with(16, 1) / error_with(32, 1), 16, 1);
    EXPECT_GT(error_with(16, 2) / error_with(32, 2), 3.3);
}

TEST(Operator, IsFoundToBeSingularAndSolvesOnSomeLevels) {
    const Mesh mesh({.cells = {16, 16}, .periodic = {false, true}}, 2);
    const FieldSpec spec{.name = "u", .boundaries = neumann(1)};
    const Levels rhs = mesh.field(spec, rough);
    const Operator own = diffusion(0, Preconditioner::cycle(Poisson{}));
    Levels u = mesh.field(spec);
    Levels expected = mesh.field(spec);
    EXPECT_THAT(refusal([&] { solve(own, u, rhs); }), mentions("'u' has no solution", "remove_mean"));
    const double mean = solve(Helmholtz{.a = 0}, expected, rhs, {.remove_mean = true}).means_removed.at(0);
    EXPECT_NEAR(solve(own, u, rhs, {.remove_mean = true}).means_removed.at(0), mean, 1e-13);
    EXPECT_LT(distance_between(u, expected), 1e-9);

    set_by_position(u[0], rough);
    for (const bool is_homogeneous : {false, true}) {
        const auto upper = [&](Levels& of) {
            return is_homogeneous ? Unknown(of[1]).above(u[0]).homogeneous() : Unknown(of[1]).above(u[0]);
        };
        solve(Helmholtz{.a = 0}, upper(expected), rhs);
        solve(own, upper(u), rhs);
        copy(u[0], expected[0]);
        EXPECT_LT(distance_between(u, expected), 1e-9);
    }
}

// `-div grad u + strength exp(u)`
Operator exponential(double strength) {
    return {.apply =
                [strength](Operand& on) {
                    diffusion(0).apply(on);
                    for_each_cell("react", reads(on.u), writes(on.result()),
                                  [=] ASHLAR_KERNEL(int i, int j, int k, View<const double> u, View<double> left) {
                                      left(i, j, k) = strength * std::exp(lesser(u(i, j, k), 200.0));
                                  });
                },
            .preconditioner = Preconditioner::cycle(Poisson{})};
}

// Bratu's problem has the solution -2 log(cosh(t (2 x - 1)) / cosh(t)) for the strength -8 t^2 / cosh^2(t), and none
// below -3.514.
TEST(Newton, SolvesBratusProblemOrSaysThatItCannot) {
    const auto exact = [](Point at, int) { return -2 * std::log(std::cosh(0.8 * (2 * at.x - 1)) / std::cosh(0.8)); };
    const FieldSpec spec{
        .name = "u", .boundaries = Boundaries(dirichlet(0)).on(Side::low(1), neumann()).on(Side::high(1), neumann())};
    const auto error_with = [&](int cells) {
        const Mesh mesh({.cells = {cells, 8}}, 2);
        Levels u = mesh.field(spec);
        const Levels zero = mesh.field(spec);
        const SolveReport report = solve_nonlinear(exponential(-8 * square(0.8 / std::cosh(0.8))), u, zero);
        EXPECT_LE(report.iterations, 9);
        EXPECT_GT(report.inner_iterations, report.iterations);
        EXPECT_GT(report.round_off_floor, 0) << "there is no source for a tolerance to be a share of";
        return error_of(u, exact);
    };
    EXPECT_NEAR(error_with(16) / error_with(32), 4, 0.5);

    const Mesh mesh({.cells = {16, 2}}, 1);
    Levels u = mesh.field(spec);
    const Levels zero = mesh.field(spec);
    EXPECT_THAT(refusal([&] { solve_nonlinear(exponential(-4), u, zero, {.max_iterations = 30}); }),
                mentions("the solve for 'u'", "start nearer"));
    EXPECT_LT(norm_max(u[0]), 3);
}

TEST(Newton, StartsFromATinyGuessAndKeepsItsOwnTermsIfHomogeneous) {
    const Mesh mesh({.cells = {16, 8}}, 2);
    const Levels zero = mesh.field({.name = "zero"});
    Levels expected = mesh.field({.name = "u", .boundaries = dirichlet(0)});
    solve_nonlinear(exponential(-2), expected, zero);
    EXPECT_GT(norm_max(expected[0]), 0.1);
    Levels u = mesh.field({.name = "u", .boundaries = dirichlet(300)}, [](Point, int) { return 1e-16; });
    solve_nonlinear(exponential(-2), Unknown(u).homogeneous(), zero);
    EXPECT_LT(distance_between(u, expected), 1e-14);
}

Operator square_root() {
    return {.apply =
                [](Operand& on) {
                    for_each_cell("root", reads(on.u), writes(on.result()),
                                  [] ASHLAR_KERNEL(int i, int j, int k, View<const double> u, View<double> left) {
                                      left(i, j, k) = std::sqrt(u(i, j, k));
                                  });
                },
            .ghosts = 0};
}

TEST(Newton, ShortensAStepThatLeadsToNaN) {
    const WithoutTraps quiet;
    const Mesh mesh({.cells = {8}}, 1);
    Levels u = mesh.field({.name = "u"}, [](Point, int) { return 100; });
    const Levels rhs = mesh.field({.name = "rhs"}, [](Point at, int) { return 1 + at.x; });
    solve_nonlinear(square_root(), u, rhs);
    EXPECT_LT(error_of(u, [](Point at, int) { return square(1 + at.x); }), 1e-9);

    fill(u[0], -1);
    EXPECT_THAT(refusal([&] { solve_nonlinear(square_root(), u, rhs); }),
                mentions("for the first guess", "NaN", "(0, 0, 0)"));
    EXPECT_THAT(refusal([&] { solve(square_root(), u, rhs); }), mentions("for a trial u", "NaN"));
}

Operator cubic(Preconditioner preconditioner) {
    return {.apply =
                [](Operand& on) {
                    diffusion(0).apply(on);
                    multiply(on.result(), on.u, on.u);
                    multiply(on.result(), on.result(), on.u);
                },
            .preconditioner = std::move(preconditioner)};
}

TEST(Newton, StopsAtARootOfZero) {
    const Mesh mesh({.cells = {16, 16}}, 1);
    Levels u = mesh.field({.name = "u", .boundaries = dirichlet(0)}, rough);
    const Levels zero = mesh.field({.name = "zero"});
    EXPECT_LE(solve_nonlinear(cubic(Preconditioner::cycle(Poisson{})), u, zero).iterations, 12);
    EXPECT_LT(norm_max(u[0]), 1e-15);
}

// Beside a background of 1e12, the residual of the whole source is below the floor from the start.
TEST(Operator, ResolvesASmoothErrorBeneathTheFloor) {
    const Mesh mesh({.cells = {128}}, 1);
    const Levels rhs = mesh.field({.name = "rhs"}, [](Point, int) { return 1; });
    for (const bool is_newton : {false, true}) {
        Levels u = mesh.field({.name = "u", .boundaries = dirichlet(1e12)}, [](Point, int) { return 1e12; });
        if (is_newton)
            solve_nonlinear(diffusion(0, Preconditioner::cycle(Poisson{})), u, rhs);
        else
            solve(diffusion(0), u, rhs, {.max_iterations = 1000, .method = Krylov::cg});
        EXPECT_LT(error_of(u, [](Point at, int) { return 1e12 + at.x * (1 - at.x) / 2; }), 4e-3) << is_newton;
    }
}

TEST(Operator, HasTheSameBitsOnAnyLayout) {
    const auto outcomes_on = [](const Mesh& mesh) {
        std::vector<std::pair<std::vector<double>, std::uint64_t>> outcomes;
        const FieldSpec spec{.name = "u", .boundaries = mixed_walls()};
        const Levels rhs = mesh.field(spec, rough);
        const auto as_it_is = [](const Levels& residual, Levels& correction) {
            for (std::size_t n = 0; n < residual.size(); ++n) copy(residual[n], correction[n]);
        };
        for (const Krylov method : {Krylov::cg, Krylov::bicgstab, Krylov::gmres}) {
            Levels u = mesh.field(spec);
            const SolveOptions options{.max_iterations = 8, .must_converge = false, .method = method};
            const Preconditioner preconditioner =
                method == Krylov::cg ? Preconditioner::function(as_it_is) : Preconditioner::cycle(Poisson{});
            std::vector<double> history = solve(diffusion(2, preconditioner), u, rhs, options).history;
            outcomes.emplace_back(history, digest_of(u));
        }
        Levels u = mesh.field(spec);
        std::vector<double> history =
            solve_nonlinear(cubic(Preconditioner::cycle(Poisson{})), u, rhs, {.tolerance = 1e-4}).history;
        outcomes.emplace_back(history, digest_of(u));
        return outcomes;
    };
    const Mesh mesh({.cells = {16, 16}}, 3);
    EXPECT_EQ(outcomes_on(mesh), outcomes_on(mesh.reshuffled(1)));
}

Boundary mirror() {
    return boundary_function(
        [] ASHLAR_KERNEL(int, int, int, Ghost ghost, View<const double> u) { return 2 - u(ghost.mirror); });
}

TEST(Operator, TakesAnyBoundaryAndNamesWhatIsWrong) {
    const Mesh mesh({.cells = {8, 8}}, 1);
    Levels u = mesh.field({.name = "u", .boundaries = mirror()});
    const Levels rhs = mesh.field({.name = "rhs"}, [](Point, int) { return 1; });
    EXPECT_THAT(refusal([&] { solve(diffusion(1, Preconditioner::cycle(Poisson{})), u, rhs); }),
                mentions("states no condition"));
    solve(diffusion(1, Preconditioner::cycle(Poisson{}, dirichlet())), u, rhs);
    EXPECT_LT(error_of(u, [](Point, int) { return 1; }), 1e-10);

    const auto solving = [&](const Operator& own, SolveOptions options = {}) {
        return refusal([&] { solve(own, Unknown(u).with(dirichlet()), rhs, options); });
    };
    EXPECT_THAT(solving({}), mentions("'u'", "no function"));
    EXPECT_THAT(solving({.apply = [](Operand&) {}}), mentions("neither a result nor fluxes"));
    EXPECT_THAT(solving({.apply = [](Operand& on) { fill(on.flux(0), 0); }}), mentions("faces_y"));
    EXPECT_THAT(solving({.apply = [](Operand& on) { fill(on.flux(2), 0); }}), mentions("no flux across axis 2"));
    EXPECT_THAT(solving(diffusion(1), {.restart = 0}), mentions("restart = 0"));
    EXPECT_THAT(solving(diffusion(1), {.max_iterations = 2}), mentions("ran out of iterations", "preconditioner"));
    EXPECT_THAT(refusal([&] { solve(diffusion(1), Unknown(u).homogeneous(), rhs); }), mentions("low_x", "homogeneous"));
    EXPECT_THAT(refusal([&] { solve(diffusion(1), Unknown(u).with(Boundary::untouched()), rhs); }),
                mentions("untouched"));
    EXPECT_THAT(refusal([&] { solve_nonlinear(diffusion(1), u, rhs, {.remove_mean = true}); }),
                mentions("cannot remove a mean"));
    Levels nodes = mesh.field({.name = "nodes", .centring = Centring::node()});
    EXPECT_THAT(refusal([&] { solve(diffusion(1), nodes, nodes); }), mentions("'nodes'", "must be on cells"));
}

}  // namespace
}  // namespace ashlar::test
