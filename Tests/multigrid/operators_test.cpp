// Applying an operator, its fluxes, solves on part of a hierarchy, and projection.

#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/measures.hpp"
#include "multigrid/manufactured.hpp"

namespace ashlar::test {
namespace {

using Levels = std::vector<Field<double>>;

Levels like(const AmrField<double>& field, Centring centring) {
    Levels levels;
    for (const Level& level : field.hierarchy().levels())
        levels.emplace_back(level.layout,
                            FieldSpec{.name = "result", .components = field.spec().components, .centring = centring});
    return levels;
}

// For each axis, and within that for each level.
Levels fluxes_of(const Manufactured& problem) {
    Levels faces;
    for (int axis = 0; axis < std::ssize(problem.setting.cells); ++axis)
        for (Field<double>& level : like(problem.u, Centring::face(axis))) faces.push_back(std::move(level));
    fluxes(problem.equation(), problem.u, faces);
    return faces;
}

// Of `difference(point, component, value)` over the valid points.
double largest_over(const Field<double>& field, const std::function<double(Index, int, double)>& difference) {
    double largest = 0;
    for (int component = 0; component < field.components(); ++component) {
        const Gathered values(field, component);
        for (const Box& box : field.layout().boxes())
            for_each_point(field.centring().points(box), [&](Index point) {
                largest = greater(largest, std::abs(difference(point, component, values(point))));
            });
    }
    return largest;
}

Point position_of(const Field<double>& field, Index point) {
    return field.geometry().position(point.x, point.y, point.z, field.centring());
}

TEST(Apply, GivesTheFiveFamiliarTermsWithTheWallValue) {
    const Layout layout(runtime(), Geometry({.cells = {5, 4}, .hi = {5, 8}, .periodic = {true, false}}), 3);
    Field<double> u(layout, {.name = "u", .boundaries = dirichlet(7)});
    Field<double> result(layout, {.name = "result"});
    const auto value = [&](Index point) { return std::round(100 * noise(wrapped(layout.geometry(), point), 2)); };
    set_values(u, [&](const Stored& at) { return value(at.point); });
    apply(Helmholtz{.a = 2, .alpha = 3.0, .b = 5}, u, result);
    EXPECT_TRUE(holds(result, [&](const Stored& at) {
        const double here = value(at.point);
        const auto beside = [&](int x, int y) {
            const Index point = at.point + Index(x, y, 0);
            return point.y < 0 || point.y > 3 ? 14 - here : value(point);
        };
        return 6 * here - 5 * (beside(-1, 0) - 2 * here + beside(1, 0) + (beside(0, -1) - 2 * here + beside(0, 1)) / 4);
    }));
}

TEST(Apply, UndoesASolveOnAHierarchy) {
    for (const Operator op : all_operators) {
        SCOPED_TRACE(name_of(op));
        Manufactured problem({op, Walls::robin, {24, 24}, l_shaped_level()});
        const SolveReport report = problem.solve();
        Levels applied = like(problem.u, problem.u.spec().centring);
        Levels rest = like(problem.u, problem.u.spec().centring);
        apply(problem.equation(), problem.u, applied);
        residual(problem.equation(), problem.u, problem.rhs, rest);
        double largest = 0;
        for (const Field<double>& level : rest)
            for (int component = 0; component < level.components(); ++component)
                largest = greater(largest, norm_max(level, component));
        EXPECT_NEAR(largest / report.residual, 1, 1e-12);

        const Gathered rhs(problem.rhs[1]);
        const Gathered left(applied[1]);
        for_each_point(Box{{13, 13, 0}, {34, 22, 0}},
                       [&](Index point) { EXPECT_NEAR(left(point), rhs(point), 2 * largest); });
    }
}

TEST(Fluxes, AreSecondOrderOnOneLevel) {
    for (const Operator op : {Operator::poisson, Operator::helmholtz, Operator::viscous}) {
        const auto error = [&](int cells) {
            Manufactured problem({op, Walls::periodic, {cells, cells}});
            problem.solve();
            double largest = 0;
            for (int axis = 0; const Field<double>& faces : fluxes_of(problem)) {
                largest = greater(largest, largest_over(faces, [&](Index face, int component, double flux) {
                                      return flux - exact_flux(op, 2, position_of(faces, face), component, axis);
                                  }));
                ++axis;
            }
            return largest;
        };
        EXPECT_NEAR(error(24) / error(48), 4, 0.3) << name_of(op);
    }
}

TEST(Fluxes, BalanceInEveryCellOfEveryLevel) {
    for (const Operator op : {Operator::poisson, Operator::helmholtz, Operator::viscous}) {
        Manufactured problem({op, Walls::mixed, {25, 25}, odd_patches()});
        problem.solve();
        // With fluxes for its only terms, so that covered cells balance too.
        Equation equation = problem.equation();
        equation.a = 0;
        equation.alpha = 0.0;
        Levels expected = like(problem.u, Centring::cell());
        apply(equation, problem.u, expected);
        const Levels faces = fluxes_of(problem);
        for (const Level& level : problem.hierarchy.levels()) {
            const Gathered x(faces[level]);
            const Gathered y(faces[problem.hierarchy.level_count() + level]);
            const auto imbalance = [&](Index cell, int component, double divergence) {
                const double outflow = x(cell + Index::unit(0)) - x(cell) + y(cell + Index::unit(1)) - y(cell);
                return component == 0 ? outflow * level.geometry.inverse_spacing().x - divergence : 0;
            };
            EXPECT_LT(largest_over(expected[level], imbalance), 1e-10) << name_of(op) << " on level " << level.number;
        }
    }
}

TEST(FineLevel, TakesItsSurroundingsFromBelowAtSecondOrder) {
    for (const Operator op : all_operators) {
        const auto error = [&](int cells) {
            Manufactured problem({op, Walls::dirichlet, {cells, cells}, l_shaped_level()});
            set_to(problem.u, exact_solution);
            const std::uint64_t coarse = digest(problem.u[0]);
            fill(problem.u[1], 0);
            solve(problem.equation(), Unknown(problem.u).levels(1, 1), problem.rhs);
            EXPECT_EQ(digest(problem.u[0]), coarse);
            return problem.error();
        };
        EXPECT_GT(error(24) / error(48), 3.5) << name_of(op);
    }
}

TEST(FineLevel, MayBeAFieldAboveAnother) {
    Manufactured problem({Operator::poisson, Walls::dirichlet, {24, 24}, l_shaped_level()});
    set_to(problem.u, exact_solution);
    fill(problem.u[1], 0);
    Field<double> alone(problem.hierarchy[1].layout, problem.u.spec());
    solve(Poisson{}, Unknown(alone).above(problem.u[0]), problem.rhs);
    solve(Poisson{}, Unknown(problem.u).levels(1, 1), problem.rhs);
    EXPECT_EQ(digest(alone), digest(problem.u[1]));
}

TEST(FineLevel, SeesTheLevelBelowAtItsOwnTime) {
    Hierarchy hierarchy(runtime(), Geometry({.cells = {16, 16}}), l_shaped_level());
    AmrField<double> u(hierarchy, {.name = "u", .boundaries = neumann()});
    AmrField<double> zero(hierarchy, {.name = "zero"});
    hierarchy.build([&](const Level& level) { fill(u[level], 1); });
    hierarchy.begin_step(0, 4);
    fill(u[0], 9);
    hierarchy.begin_step(1, 1);
    solve(Poisson{}, Unknown(u).levels(1, 1), zero.old(1));
    EXPECT_NEAR(minimum(u[1]), 3, 1e-8);
    EXPECT_NEAR(maximum(u[1]), 3, 1e-8);
}

// It has no divergence, and does not cross the walls.
double swirl(Point x, int axis) {
    return axis == 0 ? std::sin(pi * x.x) * std::cos(pi * x.y) : -std::cos(pi * x.x) * std::sin(pi * x.y);
}

// The gradient of cos(2 pi x) cos(pi y) / pi.
double breathing(Point x, int axis) {
    return axis == 0 ? -2 * std::sin(2 * pi * x.x) * std::cos(pi * x.y) : -std::cos(2 * pi * x.x) * std::sin(pi * x.y);
}

// Of the gradient that a projection finds in their sum: the largest, and the mean.
std::pair<double, double> projection_errors(int cells, const AmrSettings& settings) {
    Hierarchy hierarchy(runtime(), Geometry({.cells = {cells, cells}}), settings);
    Boundaries slip(neumann());
    for (int axis = 0; axis < 2; ++axis)
        slip.on(Side::low(axis), axis, dirichlet()).on(Side::high(axis), axis, dirichlet());
    AmrField<double> velocity(hierarchy, {.name = "velocity", .components = 2, .boundaries = slip});
    AmrField<double> gradient(hierarchy, velocity.spec());
    AmrField<double> potential(hierarchy, {.name = "potential", .centring = Centring::node(), .boundaries = neumann()});
    AmrField<double> divergence(hierarchy, potential.spec());
    hierarchy.build([](const Level&) {});
    set_to(velocity, [](Point x, int axis) { return swirl(x, axis) + breathing(x, axis); });

    nodal_divergence(velocity, divergence);
    solve(Poisson{}, potential, divergence);  // which is refused unless the divergence sums to zero
    nodal_gradient(potential, gradient);
    double total = 0;
    const Gathered along_x(gradient[0]);
    for_each_cell_of(hierarchy[0], [&](Index cell) {
        total += std::abs(along_x(cell) - breathing(position_of(gradient[0], cell), 0));
    });
    return {largest_difference(gradient, breathing), total / square(cells)};
}

TEST(Projection, FindsTheGradientInAVelocity) {
    EXPECT_NEAR(projection_errors(24, {}).first / projection_errors(48, {}).first, 4, 0.2);
    const auto [coarse_largest, coarse_mean] = projection_errors(32, l_shaped_level());
    const auto [fine_largest, fine_mean] = projection_errors(64, l_shaped_level());
    EXPECT_GT(coarse_mean / fine_mean, 3.5);
    // Beside hanging nodes a gradient is first order.
    EXPECT_GT(coarse_largest / fine_largest, 1.8);
}

TEST(Projection, CountsWhatFlowsInThroughAWall) {
    const Layout layout(runtime(), Geometry({.cells = {6, 5, 4}}), 3);
    Boundaries walls(neumann());
    Field<double> velocity(
        layout, {.name = "velocity", .components = 3, .boundaries = walls.on(Side::low(0), 0, dirichlet(3))});
    Field<double> divergence(layout, {.name = "divergence", .centring = Centring::node()});
    fill(velocity, 1);
    nodal_divergence(velocity, divergence);
    // The nodes on that wall stand for half a cell.
    EXPECT_LT(largest_over(divergence,
                           [](Index node, int, double found) { return found - (node.x == 0 ? (1 - 3) * 12 : 0); }),
              1e-13);
}

}  // namespace
}  // namespace ashlar::test
