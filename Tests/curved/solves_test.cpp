#include "ashlar/amr/probe.hpp"
#include "ashlar/multigrid/project.hpp"
#include "curved/meshes.hpp"

namespace ashlar::test {
namespace {

enum class Task : std::uint8_t { poisson, helmholtz, nodal, viscous, faces, cells };
constexpr std::pair<Task, const char*> all_tasks[]{{Task::poisson, "Poisson"},     {Task::helmholtz, "Helmholtz"},
                                                   {Task::nodal, "nodal"},         {Task::viscous, "Viscous"},
                                                   {Task::faces, "project_faces"}, {Task::cells, "project_cells"}};

template <class Function>
auto derivative(const Function& function, Point x, int axis) {
    constexpr double step = 1e-4;
    return (0.5 / step) * (function(x + step * unit_point(axis)) - function(x - step * unit_point(axis)));
}

// Smooth in space, zero on the walls, and with the mesh's symmetries.
struct Solution {
    MeshShape shape;

    [[nodiscard]] double envelope(Point x) const {
        const double lid = shape.dimensions > 1 ? std::sin(pi * x.z) : 1;
        if (shape.coordinates == Coordinates::cylindrical) return (1 - square(x.x) - square(x.y)) * lid;
        if (shape.coordinates == Coordinates::spherical) return std::cos(pi / 2 * inner(x, x));
        return std::sin(pi * x.x) * std::sin(pi * x.y) * (shape.dimensions == 3 ? lid : 1);
    }
    [[nodiscard]] bool has_z() const {
        return shape.dimensions > (shape.coordinates == Coordinates::cartesian ? 2 : 1);
    }
    [[nodiscard]] double scalar(Point x) const {
        return envelope(x) * (1 + (has_z() ? x.z / 2 : 0) + (shape.dimensions == 3 ? x.x / 2 + x.x * x.y : 0));
    }
    [[nodiscard]] Point vector(Point x) const {
        const Point outwards{x.x, x.y, shape.coordinates == Coordinates::spherical ? x.z : 0};
        return envelope(x) * (outwards + Point{0, 0, has_z() ? 1.0 : 0} +
                              (shape.dimensions == 3 ? Point{0.5 - x.y, x.x, 0} : Point{}));
    }
    [[nodiscard]] Point gradient(Point x) const {
        const auto along = [&](int axis) { return derivative([&](Point y) { return scalar(y); }, x, axis); };
        return {along(0), along(1), along(2)};
    }
    [[nodiscard]] double laplacian(Point x) const {
        double sum = 0;
        for (int axis = 0; axis < 3; ++axis) sum += derivative([&](Point y) { return gradient(y); }, x, axis)[axis];
        return sum;
    }
    // With a constant viscosity of 1, that is the Laplacian and a third of the gradient of the divergence.
    [[nodiscard]] Point stress_divergence(Point x) const {
        const auto second = [&](int a, int b) {
            return derivative([&](Point y) { return derivative([&](Point z) { return vector(z); }, y, a); }, x, b);
        };
        Point sum{};
        for (int a = 0; a < 3; ++a) {
            sum = sum + second(a, a);
            for (int b = 0; b < 3; ++b) sum = sum + (second(a, b)[a] / 3) * unit_point(b);
        }
        return sum;
    }
};

struct Outcome {
    Errors errors;
    int iterations;
    std::uint64_t digest;
};

Outcome outcome_of(const MeshShape& shape, Task task, int cells, bool is_refined, int max_box = Layout::no_limit) {
    const Solution exact{shape};
    const Geometry geometry = shape.with(cells);
    Hierarchy hierarchy(runtime(), geometry,
                        is_refined ? refined_corner(geometry, max_box) : AmrSettings{.max_box = max_box});
    const auto place = [&](Point at) { return to_space(shape.coordinates, at); };
    const auto part = [&](Point vector, Point at, int axis) {
        return inner(vector, direction(shape.coordinates, at, axis));
    };
    const auto value = [&](Point at, int n) {
        return task == Task::viscous ? part(exact.vector(place(at)), at, n) : exact.scalar(place(at));
    };
    const auto source = [&](Point at, int n) {
        if (task == Task::viscous) return value(at, n) - part(exact.stress_divergence(place(at)), at, n);
        return task == Task::helmholtz ? value(at, n) - exact.laplacian(place(at)) : exact.laplacian(place(at));
    };

    const FieldSpec spec{.name = "u",
                         .components = task == Task::viscous ? shape.dimensions : 1,
                         .centring = task == Task::nodal || task == Task::cells ? Centring::node() : Centring::cell(),
                         .boundaries = dirichlet()};
    AmrField<double> u(hierarchy, spec);
    AmrField<double> rhs(hierarchy, spec);
    AmrField<double> velocity(
        hierarchy,
        {.name = "velocity", .components = shape.dimensions, .boundaries = Boundary::extrapolated_linearly()});
    AmrField<double> x(hierarchy, {.name = "x", .centring = Centring::face(0)});
    AmrField<double> y(hierarchy, {.name = "y", .centring = Centring::face(1)});
    AmrField<double> z(hierarchy, {.name = "z", .centring = Centring::face(2)});
    hierarchy.build([&](const Level& level) {
        const auto flow = [&](Point at, int axis) { return part(exact.gradient(place(at)), at, axis); };
        if (task < Task::faces) set_at(rhs[level], source);
        if (task == Task::cells) set_at(velocity[level], flow);
        for (int axis = 0; task == Task::faces && axis < shape.dimensions; ++axis)
            set_at((axis == 0 ? x : axis == 1 ? y : z)[level], [&](Point at, int) { return flow(at, axis); });
    });

    const auto run = [&] {
        if (task == Task::cells) return project_cells(velocity, u);
        if (task == Task::faces)
            return shape.dimensions == 1   ? project_faces(x, u)
                   : shape.dimensions == 2 ? project_faces({x, y}, u)
                                           : project_faces({x, y, z}, u);
        return solve(task == Task::viscous     ? Equation(Viscous{})
                     : task == Task::helmholtz ? Equation(Helmholtz{})
                                               : Poisson{},
                     u, rhs);
    };
    const int iterations = run().iterations;
    // A covered cell has the mean over its volume, which on the axis is not the value at its centre.
    return {
        {errors_of(u[0], value).mean, errors_of(u[hierarchy.level_count() - 1], value).largest}, iterations, digest(u)};
}

// As the manual states them.
int most_iterations(const MeshShape& shape, Task task, bool is_refined) {
    const bool has_angle = shape.dimensions > 1 && is_angle(shape.coordinates, shape.dimensions - 1);
    if (task == Task::viscous) return has_angle && shape.dimensions == 3 ? 21 : 15;
    return has_angle && is_refined && (task == Task::nodal || task == Task::cells) ? 18 : 15;
}

TEST(CurvedAccuracy, SolvesAreOfSecondOrderInFewIterations) {
    for (const MeshShape& shape : all_shapes())
        for (const auto& [task, name] : all_tasks) {
            SCOPED_TRACE(testing::Message() << shape.name << ", " << name);
            const int cells = shape.dimensions == 3 ? 8 : 32;
            const Outcome coarse = outcome_of(shape, task, cells, true);
            const Outcome fine = outcome_of(shape, task, 2 * cells, true);
            // On the disc one projection is exact.
            EXPECT_LT(fine.errors.mean, 1e-10 + coarse.errors.mean / 3.5);
            EXPECT_LT(fine.errors.largest, 1e-10 + coarse.errors.largest / 3.1);
            EXPECT_LE(fine.iterations, most_iterations(shape, task, true));
        }
}

TEST(CurvedAccuracy, AGradingOf100NeedsNoMoreIterations) {
    for (const MeshShape& shape : {MeshShape{"square", Coordinates::cartesian, 2, {100, 100}},
                                   {"cube", Coordinates::cartesian, 3, {100, 100, 0.01}},
                                   {"r-z", Coordinates::cylindrical, 2, {100, 0.01}},
                                   {"r-theta", Coordinates::spherical, 2, {100, 1}},
                                   {"ball", Coordinates::spherical, 3, {100, 1, 1}}})
        for (const auto& [task, name] : std::span(all_tasks).first(4)) {
            const int iterations = outcome_of(shape, task, shape.dimensions == 3 ? 32 : 128, false).iterations;
            EXPECT_LE(iterations, most_iterations(shape, task, false)) << shape.name << ", " << name;
        }
}

TEST(CurvedSolves, HaveTheSameBitsOnAnyLayout) {
    for (const MeshShape& shape : {shape_called("graded r-z"), shape_called("ball")})
        for (const auto& [task, name] : all_tasks)
            EXPECT_EQ(outcome_of(shape, task, 8, true).digest, outcome_of(shape, task, 8, true, 4).digest)
                << shape.name << ", " << name;
}

// For u = r^2.
TEST(CurvedSolves, TakeCoefficientsThatVary) {
    Hierarchy hierarchy(runtime(), shape_called("r-z").with(16), refined_corner(shape_called("r-z").with(16), 8));
    AmrField<double> u(hierarchy, {.name = "u", .boundaries = Boundaries(neumann()).on(Side::high(0), dirichlet(1))});
    AmrField<double> rhs(hierarchy, {.name = "rhs"});
    AmrField<double> beta(hierarchy, {.name = "beta", .ghosts = 1, .boundaries = Boundary::extrapolated_linearly()});
    hierarchy.build([&](const Level& level) {
        set_at(beta[level], [](Point at, int) { return 1 + square(at.x); });
        set_at(rhs[level], [](Point at, int) { return 4 + 8 * square(at.x); });
    });
    beta.fill_ghosts();
    EXPECT_LE(solve(Poisson{beta}, u, rhs).iterations, 15);
    EXPECT_LT(errors_of(u[0], [](Point at, int) { return square(at.x); }).largest, 3e-3);
}

TEST(CurvedOperators, AreExactForSimpleFields) {
    const Layout layout(runtime(), shape_called("r-z").with(8), 4);
    Field<double> nodes(layout, {.name = "nodes",
                                 .centring = Centring::node(),
                                 .boundaries = Boundaries(neumann()).on(Side::high(1), neumann(2))});
    Field<double> laplacian(layout, nodes.spec());
    set_at(nodes, [](Point at, int) { return square(at.y); });
    apply(Poisson{}, nodes, laplacian);
    EXPECT_LT(errors_of(laplacian, [](Point, int) { return 2; }).largest, 1e-6);

    // Spreading from the axis at the rate 1, the divergence is 2, so the stress along z is -4/3, and there is no shear.
    Field<double> velocity(
        layout,
        {.name = "velocity", .components = 2, .boundaries = Boundaries(neumann()).on(Side::high(0), 0, dirichlet(1))});
    Field<double> x(layout, {.name = "x", .components = 2, .centring = Centring::face(0)});
    Field<double> y(layout, {.name = "y", .components = 2, .centring = Centring::face(1)});
    set_at(velocity, [](Point at, int axis) { return axis == 0 ? at.x : 0; });
    fluxes(Viscous{}, velocity, {x, y});
    EXPECT_LT(errors_of(y, [](Point, int axis) { return axis * 4.0 / 3; }).largest, 1e-13);
}

TEST(CurvedSolves, GivePoiseuillesFlowInAPipe) {
    const Layout layout(
        runtime(), Geometry({.cells = {32, 4}, .periodic = {false, true}, .coordinates = Coordinates::cylindrical}),
        16);
    Field<double> velocity(layout, {.name = "velocity", .components = 2, .boundaries = dirichlet()});
    Field<double> push(layout, {.name = "push", .components = 2});
    set_at(push, [](Point, int axis) { return 8 * axis; });
    solve(Viscous{.alpha = 0.0, .eta = 2.0}, velocity, push);
    // The wall's condition holds at the mean of two cells, which shifts the parabola by a quarter of a cell squared.
    EXPECT_LT(
        errors_of(velocity, [](Point at, int axis) { return axis * (1 - square(at.x) + 0.25 / square(32)); }).largest,
        1e-9);
}

// With G = 1 and a density of 1. Inside, the potential is quadratic (Chandrasekhar, Ellipsoidal Figures of
// Equilibrium).
TEST(CurvedAccuracy, GivesThePotentialOfAMaclaurinSpheroid) {
    constexpr double eccentricity = 0.8;
    constexpr double far = 30;
    const double height = std::sqrt(1 - square(eccentricity));
    const double across = (height * std::asin(eccentricity) / eccentricity - square(height)) / square(eccentricity);
    const double upwards = 2 - 2 * across;

    Hierarchy hierarchy(
        runtime(),
        Geometry({.cells = {96, 32}, .hi = {far, pi}, .coordinates = Coordinates::spherical, .grading = {100, 1}}),
        {.max_level = 1, .fixed = {{1, {{{0, 0}, {1.2, pi}}}}}});
    // Far away the potential falls as 1 / r.
    AmrField<double> potential(hierarchy, {.name = "potential", .ghosts = 1, .boundaries = robin(1, far, 0)});
    AmrField<double> source(hierarchy, {.name = "source"});
    hierarchy.build([&](const Level& level) {
        set_values(source[level], [&](const Stored& at) {
            const double theta = level.geometry.host_position(at.point).y;
            const double surface = 1 / std::hypot(std::sin(theta), std::cos(theta) / height);
            const auto cubed = [&](int node) {
                return std::pow(level.geometry.host_coordinate(0, node, Centring::node()), 3);
            };
            return 4 * pi *
                   std::clamp((std::pow(surface, 3) - cubed(at.point.x)) / (cubed(at.point.x + 1) - cubed(at.point.x)),
                              0.0, 1.0);
        });
    });
    EXPECT_LE(solve(Poisson{}, potential, source).iterations, 15);
    for (const Point at : {Point{0.01, 1}, {0.5, 0}, {0.9, pi / 2}, {0.6, 2.3}}) {
        const double exact = -pi * (across * (2 - square(at.x * std::sin(at.y))) +
                                    upwards * (square(height) - square(at.x * std::cos(at.y))));
        EXPECT_NEAR(probe(potential, at) / exact, 1, 1e-3);
    }
}

}  // namespace
}  // namespace ashlar::test
