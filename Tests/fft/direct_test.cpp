#include "ashlar/mesh/arithmetic.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/multigrid/direct_solver.hpp"
#include "ashlar/multigrid/solve.hpp"
#include "fft/sides.hpp"

namespace ashlar::test {
namespace {

TEST(DirectSolver, InvertsTheStencilWithAnyWalls) {
    Dice dice(1);
    DirectSolver direct({.remove_mean = true});
    for (int n = 0; n < 40; ++n) {
        const Sides sides = Sides::random(dice, 1 + n % 3, "dn");
        const Layout layout = random_full_layout(dice, sides.random_geometry(dice, 9));
        SCOPED_TRACE(sides.letters + to_string(layout.geometry().domain()));
        Field<double> u(layout, {.name = "u", .components = 2, .boundaries = sides.walls(n % 2)}, Unwritten{});
        Field<double> rhs(layout, {.name = "rhs", .components = 2});
        set_to_noise(rhs);
        const bool has_mass = dice.one_in(3);
        const Equation equation = has_mass ? Equation(Helmholtz{.a = 2, .alpha = 1.5, .b = 0.25}) : Poisson{3};
        const std::vector<double> means = direct.solve(equation, u, rhs);
        residual(equation, u, rhs, rhs);
        EXPECT_LT(largest_error(rhs, [&](const Stored& at) { return means[at.component]; }), 1e-11);
        if (has_mass || sides.has('d'))
            EXPECT_THAT(means, testing::Each(0));
        else
            EXPECT_NEAR(sum(u, 1), 0, 1e-11);
    }
}

TEST(DirectSolver, WithSpectralDerivativesIsExactForModes) {
    const Sides sides{"ppdnnn"};
    Field<double> u(Layout(runtime(), sides.geometry({.cells = {9, 6, 8}, .hi = {2, 1, 3}})),
                    {.name = "u", .boundaries = sides.walls()});
    const auto mode = [](Point at, int) {
        return std::cos(3 * pi * at.x + 1) * std::sin(2.5 * pi * at.y) * std::cos(2 * pi * at.z);
    };
    set_by_position(u, [&](Point at, int) { return -19.25 * pi * pi * mode(at, 0); });
    DirectSolver({.derivatives = Derivatives::spectral}).solve(Poisson{}, u, u);
    EXPECT_LT(error_by_position(u, mode), 1e-14);
}

TEST(DirectSolver, RefusesByNameAndLeavesTheUnknownAsItWas) {
    const WithoutTraps quiet;
    const Layout layout(runtime(), Geometry({.cells = {6, 4}}));
    Field<double> u(layout, {.name = "u", .components = 2, .boundaries = neumann()});
    Field<double> rhs(layout, {.name = "rho", .components = 2});
    fill(u, 7);
    fill(rhs.subfield(1), 1);
    DirectSolver direct;
    const auto solving = [&](const Equation& equation, const Unknown<double>& unknown) {
        return refusal([&] { direct.solve(equation, unknown, rhs); });
    };
    EXPECT_THAT(solving(Poisson{}, u), mentions("'u' has no solution", "component 1", "remove_mean"));
    EXPECT_THAT(solving(Poisson{rhs}, u), mentions("numbers for all coefficients"));
    EXPECT_THAT(solving(Helmholtz{.a = -1}, u), mentions("opposite signs"));
    EXPECT_THAT(solving(Poisson{}, Unknown(u).with(robin(1, 1, 0))), mentions("'u'", "low_x", "Boundary::open()"));
    EXPECT_THAT(solving(Poisson{}, Unknown(u).with(Boundaries(dirichlet(1)).on(Side::low(0), Boundary::open()))),
                mentions("not zero"));
    set_values(rhs, [](const Stored& at) { return at.point == Index(2, 3, 0) && at.component == 1 ? NAN : 0; });
    EXPECT_THAT(solving(Helmholtz{}, u), mentions("'rho' is NaN", "(2, 3, 0)"));
    EXPECT_EQ(largest_error(u, [](const Stored&) { return 7; }), 0);
}

}  // namespace
}  // namespace ashlar::test
