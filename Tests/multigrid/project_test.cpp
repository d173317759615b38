#include "ashlar/multigrid/project.hpp"

#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/measures.hpp"
#include "support/hierarchies.hpp"

namespace ashlar::test {
namespace {

Hierarchy two_levels(int cells) {
    return {runtime(),
            Geometry({.cells = {cells, cells}}),
            {.max_level = 1, .tile = 4, .fixed = {{1, {{{0.25, 0}, {0.75, 0.5}}}}}}};
}

// A swirling_flow with no divergence, and beta times the gradient of cos(pi x) cos(2 pi y). Neither crosses the walls.
double swirling_flow(Point at, int axis) {
    return axis == 0 ? std::sin(pi * at.x) * std::cos(pi * at.y) : -std::cos(pi * at.x) * std::sin(pi * at.y);
}
double sloping_beta(Point at) { return 2 + at.x; }
double tainted(Point at, int axis) {
    const double gradient = axis == 0 ? -pi * std::sin(pi * at.x) * std::cos(2 * pi * at.y)
                                      : -2 * pi * std::cos(pi * at.x) * std::sin(2 * pi * at.y);
    return swirling_flow(at, axis) + sloping_beta(at) * gradient;
}

template <class Value>
void sample(Field<double>& field, const Value& value) {
    set_values(field, [&](const Stored& at) {
        return value(field.geometry().position(at.point.x, at.point.y, 0, field.centring()), at.component);
    });
}

double mean_error(const AmrField<double>& field, int component, int axis) {
    const Gathered values(field[0], component);
    double total = 0;
    for_each_cell_of(field.hierarchy()[0], [&](Index cell) {
        total += std::abs(values(cell) -
                          swirling_flow(field[0].geometry().position(cell.x, cell.y, 0, field[0].centring()), axis));
    });
    return total / double(field[0].layout().cell_count());
}

double error_on_faces(int cells) {
    Hierarchy hierarchy = two_levels(cells);
    AmrField<double> x(hierarchy, {.name = "x", .centring = Centring::face(0)});
    AmrField<double> y(hierarchy, {.name = "y", .centring = Centring::face(1)});
    AmrField<double> beta_x(hierarchy, x.spec());
    AmrField<double> beta_y(hierarchy, y.spec());
    AmrField<double> potential(hierarchy, {.name = "potential", .boundaries = neumann()});
    hierarchy.build([&](const Level& level) {
        sample(x[level], [](Point at, int) { return tainted(at, 0); });
        sample(y[level], [](Point at, int) { return tainted(at, 1); });
        for (AmrField<double>* beta : {&beta_x, &beta_y})
            sample((*beta)[level], [](Point at, int) { return sloping_beta(at); });
    });
    project_faces({x, y}, potential, {beta_x, beta_y}, {.tolerance = 1e-12});
    for (const Level& level : hierarchy.levels()) {
        const Gathered u(x[level]);
        const Gathered v(y[level]);
        double largest = 0;
        for_each_cell_of(level, [&](Index cell) {
            largest =
                std::max(largest, std::abs(u(cell + Index::unit(0)) - u(cell) + v(cell + Index::unit(1)) - v(cell)));
        });
        EXPECT_LT(largest, 1e-10);
    }
    const double error = mean_error(x, 0, 0);

    for (const Level& level : hierarchy.levels()) fill(potential[level], 0);
    project_faces({x, y}, potential, {beta_x, beta_y});
    EXPECT_NEAR(mean_error(x, 0, 0), error, 1e-10);
    for (const Level& level : hierarchy.levels()) sample(x[level], [](Point at, int) { return at.x; });
    EXPECT_THAT(refusal([&] { project_faces({x, y}, potential); }), mentions("mean divergence of 1", "remove_mean"));
    return error;
}

double error_on_cells(int cells) {
    Hierarchy hierarchy = two_levels(cells);
    AmrField<double> velocity(hierarchy, {.name = "velocity", .components = 2, .boundaries = dirichlet()});
    AmrField<double> beta(hierarchy, {.name = "beta"});
    AmrField<double> potential(hierarchy, {.name = "potential", .centring = Centring::node(), .boundaries = neumann()});
    hierarchy.build([&](const Level& level) {
        sample(velocity[level], tainted);
        sample(beta[level], [](Point at, int) { return sloping_beta(at); });
    });
    project_cells(velocity, potential, beta);
    return mean_error(velocity, 0, 0) + mean_error(velocity, 1, 1);
}

TEST(Projections, LeaveTheSwirlToSecondOrder) {
    EXPECT_GT(error_on_faces(16) / error_on_faces(32), 3.3);
    EXPECT_GT(error_on_cells(16) / error_on_cells(32), 3.3);
}

}  // namespace
}  // namespace ashlar::test
