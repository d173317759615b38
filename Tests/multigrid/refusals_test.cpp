// Problems with no solution, bad data, and solves that fail.

#include <limits>

#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/measures.hpp"
#include "multigrid/manufactured.hpp"

namespace ashlar::test {
namespace {

using Status = SolveReport::Status;
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

struct Plate {
    Layout layout{runtime(), Geometry({.cells = {20, 20}}), 8};
    Field<double> u;
    Field<double> rhs;

    explicit Plate(const Boundaries& walls = dirichlet(0), Centring centring = {}, double scale = 1)
        : u(layout, {.name = "phi", .centring = centring, .boundaries = walls}),
          rhs(layout, {.name = "rho", .centring = centring}) {
        set_values(rhs, [&](const Stored& at) { return scale * noise(at.point, 1); });
    }

    // 1 but for one point.
    [[nodiscard]] Field<double> flawed(Centring centring, double value) const {
        Field<double> field(layout, {.name = "flawed", .centring = centring});
        set_values(field, [&](const Stored& at) { return at.point == Index(13, 5, 0) ? value : 1; });
        return field;
    }

    std::string refusal_of(const Equation& equation, const SolveOptions& options = {}) {
        return refusal([&] { solve(equation, u, rhs, options); });
    }

    double true_residual(const Equation& equation = Poisson{}) {
        Field<double> rest(layout, rhs.spec());
        residual(equation, u, rhs, rest);
        return norm_max(rest);
    }
};

TEST(Singular, AMismatchIsRefusedWithItsSize) {
    for (const Centring centring : {Centring::cell(), Centring::node()}) {
        // The walls let out 4 times 0.5.
        Plate plate(neumann(0.5), centring);
        fill(plate.rhs, 2.25);
        fill(plate.u, 7);
        EXPECT_THAT(plate.refusal_of(Poisson{}), mentions("'phi' has no solution", "0.25 too large", "remove_mean"));
        EXPECT_EQ(minimum(plate.u), 7);

        EXPECT_THAT(solve(Poisson{}, plate.u, plate.rhs, {.remove_mean = true}).means_removed,
                    testing::ElementsAre(testing::DoubleNear(0.25, 1e-13)));
        EXPECT_EQ(minimum(plate.rhs), 2.25);
        fill(plate.rhs, 2);
        EXPECT_LT(plate.true_residual(), 1e-8);
        EXPECT_TRUE(solve(Poisson{}, plate.u, plate.rhs).converged());
    }
}

TEST(Singular, TheSolutionHasNoMean) {
    Plate plate(neumann());
    fill(plate.u, 1000);
    solve(Poisson{}, plate.u, plate.rhs, {.remove_mean = true});
    EXPECT_LT(std::abs(sum(plate.u)), 1e-13 * norm_1(plate.u));
}

TEST(Singular, ASmallMassOrLeakIsEnough) {
    Plate plate(neumann());
    EXPECT_THAT(solve(Helmholtz{.a = 1e-3}, plate.u, plate.rhs, {.tolerance = 1e-8, .remove_mean = true}).means_removed,
                testing::ElementsAre(0));
    EXPECT_NEAR(1e-3 * sum(plate.u) / sum(plate.rhs), 1, 1e-7);
    const Boundaries leaky = Boundaries(neumann()).on(Side::high(1), robin(1e-2, 1, 0));
    EXPECT_LE(solve(Poisson{}, Unknown(plate.u).with(leaky), plate.rhs, {.tolerance = 1e-8}).iterations, 15);
}

TEST(Singular, TheToleranceIsAShareOfWhatTheMeanLeaves) {
    Plate ripples(neumann(), {}, 1e-6);
    Plate background(neumann());
    set_values(background.rhs, [](const Stored& at) { return 1 + 1e-6 * noise(at.point, 1); });
    for (Plate* plate : {&ripples, &background})
        solve(Poisson{}, plate->u, plate->rhs, {.tolerance = 1e-5, .remove_mean = true});
    EXPECT_NEAR(norm_max(background.u) / norm_max(ripples.u), 1, 1e-5);

    fill(background.rhs, 0.1);
    EXPECT_EQ(solve(Poisson{}, background.u, background.rhs, {.remove_mean = true}).iterations, 0);
    EXPECT_EQ(norm_max(background.u), 0);
}

TEST(Singular, AWallMayHoldOnlyWhereAFineLevelSeesIt) {
    AmrSettings settings{.max_level = 3};
    settings.fixed[3] = {{{0.45, 0}, {0.55, 0.05}}};
    Hierarchy hierarchy(runtime(), Geometry({.cells = {16, 16}}), settings);
    AmrField<double> u(hierarchy,
                       {.name = "u", .boundaries = Boundaries(neumann()).on(Side::low(1), narrow_electrode())});
    AmrField<double> zero(hierarchy, {.name = "zero"});
    hierarchy.build({});
    solve(Poisson{}, u, zero);
    EXPECT_LT(largest_difference(u, [](Point, int) { return 1; }), 1e-7);
}

TEST(BadData, InALaterComponentLeavesTheEarlierOnesAlone) {
    const Layout layout(runtime(), Geometry({.cells = {12}}));
    const Boundaries walls = Boundaries(neumann()).on(Side::low(0), 0, dirichlet(0));
    Field<double> u(layout, {.name = "u", .components = 2, .boundaries = walls});
    Field<double> rhs(layout, u.spec());
    fill(rhs, 1);
    EXPECT_THAT(refusal([&] { solve(Poisson{}, u, rhs); }), mentions("no solution", "component 1"));
    EXPECT_EQ(norm_max(u, 0), 0);
}

TEST(BadData, GhostsThatCannotServeAreRefused) {
    Plate plate;
    Field<double> beta(plate.layout, {.name = "beta", .ghosts = 1});
    set_values(beta, [](const Stored& at) { return at.point == Index(-1, 3, 0) ? -2 : 1; });
    beta.mark_written(1);
    EXPECT_THAT(plate.refusal_of(Poisson{beta}), mentions("beta is -2 at (0, 3, 0)"));

    const Field<double> velocity(plate.layout,
                                 {.name = "velocity", .components = 2, .boundaries = Boundary::untouched()});
    Field<double> divergence(plate.layout, {.name = "divergence", .centring = Centring::node()});
    EXPECT_THAT(refusal([&] { nodal_divergence(velocity, divergence); }),
                mentions("'velocity' is untouched()", "low x"));
}

TEST(BadData, ACoefficientIsRefusedWithItsPlace) {
    const WithoutTraps unsound;
    Plate plate;
    for (const auto& [value, text] :
         {std::pair{-2.0, "is -2 at"}, {not_a_number, "is nan at"}, {HUGE_VAL, "is inf at"}}) {
        const Field<double> cells = plate.flawed(Centring::cell(), value);
        const Field<double> x_faces = plate.flawed(Centring::face(0), 1);
        const Field<double> y_faces = plate.flawed(Centring::face(1), value);
        EXPECT_THAT(plate.refusal_of(Helmholtz{.alpha = cells}), mentions("alpha", text, "(13, 5, 0)", "'flawed'"));
        EXPECT_THAT(plate.refusal_of(Poisson{{x_faces, y_faces}}), mentions("beta", text, "(13, 5, 0)"));
        EXPECT_THAT(plate.refusal_of(Poisson{value}), mentions("beta", "finite and not negative"));
    }
    EXPECT_THAT(plate.refusal_of(Helmholtz{.a = -1}), mentions("a = -1", "opposite signs"));
}

TEST(BadData, ItsLevelIsNamed) {
    Manufactured problem({Operator::nodal, Walls::dirichlet, {24, 24}, l_shaped_level()});
    set_values(problem.beta_on_cells[1], [](const Stored& at) { return at.point == Index(20, 15, 0) ? -1 : 1; });
    EXPECT_THAT(refusal([&] { problem.solve(); }), mentions("is -1 at (20, 15, 0) on level 1"));
}

TEST(BadData, ARightHandSideOrGuessIsRefusedWithItsPlace) {
    const WithoutTraps unsound;
    for (const Centring centring : {Centring::cell(), Centring::node()}) {
        Plate plate(dirichlet(0), centring);
        const Field<double> flawed = plate.flawed(centring, not_a_number);
        EXPECT_THAT(refusal([&] { solve(Poisson{}, plate.u, flawed); }),
                    mentions("right-hand side 'flawed'", "(13, 5, 0)"));
        copy(flawed, plate.u);
        EXPECT_THAT(plate.refusal_of(Poisson{}), mentions("unknown 'phi'", "(13, 5, 0)"));
    }
}

TEST(BadData, WallsMustStateSoundConditions) {
    EXPECT_THAT(Plate(Boundaries()).refusal_of(Poisson{}), mentions("'phi'", "no boundary", "low x", "dirichlet()"));
    EXPECT_THAT(Plate(Boundary::extrapolated_linearly()).refusal_of(Poisson{}), mentions("states no condition"));
    EXPECT_THAT(Plate(Boundaries(dirichlet(0)).on(Side::high(1), half_unsound_wall())).refusal_of(Poisson{}),
                mentions("high y", "(10, 19, 0)", "opposite signs"));
    EXPECT_THAT(refusal([] { Plate(robin(0, 0, 1)); }), mentions("both zero"));
}

TEST(BadData, FieldsMustFitTheUnknown) {
    Plate plate;
    const Field<double> elsewhere(Layout(runtime(), plate.layout.geometry(), 5), {.name = "elsewhere"});
    const Field<double> pair(plate.layout, {.name = "pair", .components = 2});
    const Field<double> x_faces = plate.flawed(Centring::face(0), 1);
    const Field<double> no_ghosts = plate.flawed(Centring::cell(), 1);
    EXPECT_THAT(refusal([&] { solve(Poisson{}, plate.u, elsewhere); }),
                mentions("right-hand side", "'elsewhere'", "same Layout"));
    EXPECT_THAT(refusal([&] { solve(Poisson{}, plate.u, pair); }), mentions("'pair' has 2 components"));
    EXPECT_THAT(plate.refusal_of(Poisson{x_faces}), mentions("beta", "y faces"));
    EXPECT_THAT(plate.refusal_of(Poisson{no_ghosts}), mentions("'flawed'", "ghost"));
    EXPECT_THAT(plate.refusal_of(Poisson{{no_ghosts, plate.rhs}}), mentions("'flawed' and 'rho'", "both on the cells"));
    EXPECT_THAT(plate.refusal_of(Viscous{}), mentions("one for each of the 2 dimensions"));
    EXPECT_THAT(Plate(dirichlet(0), Centring::node()).refusal_of(Helmholtz{}), mentions("on nodes"));
    EXPECT_THAT(Plate(dirichlet(0), Centring::face(0)).refusal_of(Poisson{}), mentions("on faces or edges"));
    EXPECT_THAT(plate.refusal_of(Poisson{}, {.tolerance = -1}), mentions("tolerance = -1"));
    plate.rhs.discard();
    EXPECT_THAT(plate.refusal_of(Poisson{}), mentions("'rho'"));
}

TEST(BadData, LevelsMustExistAndHaveSurroundings) {
    Manufactured problem({Operator::poisson, Walls::dirichlet, {24, 24}, l_shaped_level()});
    EXPECT_THAT(refusal([&] { solve(Poisson{}, Unknown(problem.u).levels(1, 2), problem.rhs); }),
                mentions("levels 1 to 2", "has 2 levels"));
    EXPECT_THAT(refusal([&] { solve(Poisson{}, problem.u[1], problem.rhs); }),
                mentions("does not cover its domain", ".above("));
}

TEST(Failure, RunningOutOfIterationsThrowsTheReportAndKeepsTheIterate) {
    Plate plate;
    try {
        solve(Poisson{}, plate.u, plate.rhs, {.max_iterations = 2});
        ADD_FAILURE() << "nothing was thrown";
    } catch (const SolveError& error) {
        EXPECT_THAT(error.what(), mentions("'phi' ran out of iterations", "max_iterations"));
        EXPECT_EQ(error.report().status, Status::out_of_iterations);
        EXPECT_THAT(error.report().history, testing::ElementsAre(1, testing::Lt(1), error.report().relative_residual));
        EXPECT_EQ(error.report().residual, plate.true_residual());
    }
}

TEST(Failure, InsistingOnAToleranceBelowRoundOffStallsAndSaysWhere) {
    for (const Centring centring : {Centring::cell(), Centring::node()}) {
        Plate plate(dirichlet(0), centring);
        const SolveReport report =
            solve(Poisson{}, plate.u, plate.rhs, {.tolerance = 1e-18, .accept_floor = false, .must_converge = false});
        EXPECT_EQ(report.status, Status::stalled);
        EXPECT_THAT(report.message, mentions("round-off floor"));
        EXPECT_LT(report.iterations, 25);
        EXPECT_EQ(report.relative_residual, report.history.back());
        EXPECT_EQ(report.residual, plate.true_residual());
        EXPECT_LT(report.round_off_floor, 30 * report.relative_residual);

        EXPECT_EQ(solve(Poisson{}, plate.u, plate.rhs, {.tolerance = 0}).status, Status::converged);
        plate.u.discard();
        EXPECT_TRUE(solve(Poisson{}, plate.u, plate.rhs, {.tolerance = report.round_off_floor}).converged());
    }
}

TEST(Failure, TheFloorIsNotRaisedByAMaskWhereTheSolutionVanishes) {
    Plate plate;
    const Field<double> mask = plate.flawed(Centring::cell(), 1e20);
    const SolveReport report =
        solve(Helmholtz{.alpha = mask}, plate.u, plate.rhs, {.max_iterations = 3, .must_converge = false});
    EXPECT_LT(report.round_off_floor, 1e-12);
    EXPECT_TRUE(solve(Helmholtz{.alpha = mask}, plate.u, plate.rhs).converged());
}

TEST(Failure, AnIslandWithASourceIsNeverCalledSolved) {
    const WithoutTraps may_overflow;
    Plate plate;
    Field<double> moat(plate.layout, {.name = "moat", .ghosts = 1});
    set_values(moat, [](const Stored& at) {
        return greater(std::abs(at.point.x - 9), std::abs(at.point.y - 9)) == 4 ? 0 : 1;
    });
    moat.mark_written(1);
    const SolveReport report = solve(Poisson{moat}, plate.u, plate.rhs, {.must_converge = false});
    EXPECT_FALSE(report.converged());
    EXPECT_THAT(report.message, mentions("zero coefficients"));
    EXPECT_EQ(report.relative_residual, std::ranges::min(report.history));
    EXPECT_EQ(report.residual, plate.true_residual(Poisson{moat}));
}

TEST(Scaling, ChangesNeitherIterationsNorSolution) {
    for (const Centring centring : {Centring::cell(), Centring::node()}) {
        Plate plain(dirichlet(0), centring);
        const int iterations = solve(Poisson{}, plain.u, plain.rhs).iterations;
        for (const double data : {1e-200, 1e-30, 1e30, 1e200}) {
            for (const double beta : {1e-30, 1.0, 1e30}) {
                Plate scaled(dirichlet(0), centring, data);
                EXPECT_EQ(solve(Poisson{beta}, scaled.u, scaled.rhs).iterations, iterations) << data << " " << beta;
                EXPECT_NEAR(norm_max(scaled.u) / data * beta / norm_max(plain.u), 1, 1e-9);
            }
        }
    }
}

TEST(Scaling, NoDataGiveZeroAtOnce) {
    Plate plate(dirichlet(0), {}, 0);
    fill(plate.u, 3);
    EXPECT_EQ(solve(Poisson{}, plate.u, plate.rhs).iterations, 0);
    EXPECT_EQ(norm_max(plate.u), 0);
}

}  // namespace
}  // namespace ashlar::test
