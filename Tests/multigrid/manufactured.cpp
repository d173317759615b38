#include "multigrid/manufactured.hpp"

#include "ashlar/mesh/boundary_function.hpp"
#include "ashlar/mesh/measures.hpp"

namespace ashlar::test {
namespace {

ASHLAR_INLINE double solution(Point x, int component) {
    return std::sin(2 * pi * x.x + 0.4 + component) * std::cos(2 * pi * x.y - 0.7 * component + 0.3) *
           (1.5 + std::sin(2 * pi * x.z + 0.2 + 0.5 * component));
}

double alpha_at(Point x) { return 2 + std::cos(2 * pi * x.x + 1); }
double beta_at(Point x) { return 1.5 + std::sin(2 * pi * (x.x + x.y) + 0.5) * std::cos(2 * pi * x.z + 2); }
double kappa_at(Point x) { return 0.5 + 0.3 * std::sin(2 * pi * (x.x - x.y + x.z)); }
constexpr double a = 3;
constexpr double b = 0.5;

template <class Function>
ASHLAR_INLINE double derivative(const Function& f, Point x, int axis) {
    constexpr double step = 1e-4;
    const auto moved = [&](double by) {
        return Point{x.x + (axis == 0) * by, x.y + (axis == 1) * by, x.z + (axis == 2) * by};
    };
    return (f(moved(step)) - f(moved(-step))) / (2 * step);
}

ASHLAR_INLINE double slope(Point x, int component, int axis) {
    return derivative([component](Point at) { return solution(at, component); }, x, axis);
}

double exact_rhs(Operator op, int dimensions, Point x, int component) {
    double total = op == Operator::helmholtz ? a * alpha_at(x) * solution(x, component)
                   : op == Operator::viscous ? alpha_at(x) * solution(x, component)
                                             : 0;
    for (int axis = 0; axis < dimensions; ++axis)
        total += derivative([&](Point at) { return exact_flux(op, dimensions, at, component, axis); }, x, axis);
    return total;
}

struct ExactWall {
    Walls walls;

    ASHLAR_INLINE WallCondition operator()(Wall wall) const {
        const Walls kind = walls == Walls::mixed ? Walls((wall.side.number() + wall.component) % 3) : walls;
        const double value = solution(wall.position, wall.component);
        const double gradient = (wall.side.is_high ? 1 : -1) * slope(wall.position, wall.component, wall.side.axis);
        if (kind == Walls::dirichlet) return dirichlet(value);
        if (kind == Walls::neumann) return neumann(gradient);
        const double weight = 3 + wall.position.x + wall.position.y;
        return robin(weight, 0.5, weight * value + 0.5 * gradient);
    }
};

FieldSpec spec_of(const Setting& setting, const char* name) {
    const int components = setting.op == Operator::viscous     ? int(setting.cells.size())
                           : setting.op == Operator::helmholtz ? 2
                                                               : 1;
    return {.name = name,
            .components = components,
            .centring = setting.op == Operator::nodal ? Centring::node() : Centring::cell(),
            .boundaries = wall_condition(ExactWall{setting.walls})};
}

AmrField<double> on_faces(const Hierarchy& hierarchy, int axis) {
    return {hierarchy, {.name = "faces", .centring = Centring::face(axis)}};
}

// The least and the greatest of the field less the rule.
std::pair<double, double> range_of_difference(const AmrField<double>& field, const PointRule& value) {
    std::vector<double> extremes;
    for (const Level& level : field.hierarchy().levels()) {
        const Field<double>& values = field[level];
        for (int box = 0; box < level.layout.local_count(); ++box) {
            const HostBox<double> host = values.to_host(box);
            for_each_stored(values, box, [&](const Stored& at) {
                if (at.is_ghost) return;
                const Point x = level.geometry.position(at.point.x, at.point.y, at.point.z, values.centring());
                const double difference = host(at.point, at.component) - value(x, at.component);
                if (extremes.empty()) extremes.assign(2, difference);
                extremes = {lesser(extremes[0], difference), greater(extremes[1], difference)};
            });
        }
    }
    const auto [least, greatest] = std::ranges::minmax(runtime().ranks().all_gather(extremes));
    return {least, greatest};
}

}  // namespace

const char* name_of(Operator op) { return std::array{"poisson", "helmholtz", "nodal", "viscous"}[int(op)]; }

double exact_solution(Point x, int component) { return solution(x, component); }

double exact_flux(Operator op, int dimensions, Point x, int component, int axis) {
    if (op == Operator::poisson) return slope(x, component, axis);
    if (op == Operator::nodal) return beta_at(x) * slope(x, component, axis);
    if (op == Operator::helmholtz) return -b * beta_at(x) * slope(x, component, axis);
    double stress = beta_at(x) * (slope(x, component, axis) + slope(x, axis, component));
    for (int other = 0; other < dimensions && axis == component; ++other)
        stress += (kappa_at(x) - 2.0 / 3 * beta_at(x)) * slope(x, other, other);
    return -b * stress;
}

void set_to(AmrField<double>& field, const PointRule& value) {
    for (const Level& level : field.hierarchy().levels()) {
        set_values(field[level], [&](const Stored& at) {
            const Index point = wrapped(level.geometry, at.point);
            return value(level.geometry.position(point.x, point.y, point.z, field.spec().centring), at.component);
        });
    }
}

double largest_difference(const AmrField<double>& field, const PointRule& value) {
    const auto [least, greatest] = range_of_difference(field, value);
    return greater(-least, greatest);
}

double largest_magnitude(const AmrField<double>& field) {
    return largest_difference(field, [](Point, int) { return 0; });
}

Equation equation_of(Operator op, const Coefficient& alpha, const Coefficient& beta, const Coefficient& kappa) {
    if (op == Operator::poisson) return Poisson{};
    if (op == Operator::nodal) return Poisson{beta};
    if (op == Operator::helmholtz) return Helmholtz{a, alpha, b, beta};
    return Viscous{alpha, b, beta, kappa};
}

AmrSettings l_shaped_level() {
    AmrSettings settings{.max_level = 1, .tile = 2};
    settings.fixed[1] = {{{0.25, 0.25, 0.25}, {0.75, 0.5, 0.75}}, {{0.25, 0.5, 0.25}, {0.5, 0.75, 0.5}}};
    return settings;
}

AmrSettings odd_patches() {
    AmrSettings settings{.max_level = 2, .tile = 2};
    settings.fixed[1] = {{{0, 0}, {0.36, 0.44}}, {{0.64, 0.2}, {1, 0.48}}, {{0.4, 0.72}, {0.52, 0.92}}};
    settings.fixed[2] = {{{0, 0.1}, {0.14, 0.32}}};
    return settings;
}

Manufactured::Manufactured(const Setting& given)
    : setting(given),
      hierarchy(runtime(),
                Geometry({.cells = given.cells,
                          .periodic = std::vector<bool>(given.cells.size(), given.walls == Walls::periodic),
                          .first_index = given.first_index}),
                given.amr),
      u(hierarchy, spec_of(given, "u")),
      rhs(hierarchy, spec_of(given, "rhs")),
      alpha(hierarchy, {.name = "alpha"}),
      beta_on_cells(hierarchy, {.name = "beta"}),
      beta{on_faces(hierarchy, 0), on_faces(hierarchy, 1), on_faces(hierarchy, 2)},
      kappa{on_faces(hierarchy, 0), on_faces(hierarchy, 1), on_faces(hierarchy, 2)} {
    hierarchy.build([](const Level&) {});
    const int dimensions = int(setting.cells.size());
    set_to(rhs, [&](Point x, int component) { return exact_rhs(setting.op, dimensions, x, component); });
    if (setting.op == Operator::poisson) return;
    set_to(alpha, [](Point x, int) { return alpha_at(x); });
    set_to(beta_on_cells, [](Point x, int) { return beta_at(x); });
    for (int axis = 0; axis < dimensions && setting.op != Operator::nodal; ++axis) {
        set_to(beta[axis], [](Point x, int) { return beta_at(x); });
        set_to(kappa[axis], [](Point x, int) { return kappa_at(x); });
    }
}

Equation Manufactured::equation() const {
    return equation_of(
        setting.op, alpha,
        setting.op == Operator::nodal ? Coefficient(beta_on_cells) : Coefficient(beta[0], beta[1], beta[2]),
        {kappa[0], kappa[1], kappa[2]});
}

bool Manufactured::is_singular() const {
    return (setting.op == Operator::poisson || setting.op == Operator::nodal) &&
           (setting.walls == Walls::neumann || setting.walls == Walls::periodic);
}

SolveReport Manufactured::solve(SolveOptions options) {
    options.remove_mean = is_singular();  // a sampled right-hand side balances only to second order
    return ashlar::solve(equation(), u, rhs, options);
}

double Manufactured::error() const {
    const auto [least, greatest] = range_of_difference(u, exact_solution);
    return is_singular() ? (greatest - least) / 2 : greater(-least, greatest);
}

Boundary half_unsound_wall() {
    return wall_condition([] ASHLAR_KERNEL(Wall wall) { return robin(1, wall.position.x > 0.5 ? -1 : 1, 0); });
}

Boundary narrow_electrode() {
    return wall_condition(
        [] ASHLAR_KERNEL(Wall wall) { return std::abs(wall.position.x - 0.505) < 0.005 ? dirichlet(1) : neumann(); });
}

Boundary rising_wall() {
    return wall_condition(
        [] ASHLAR_KERNEL(Wall wall) { return dirichlet(wall.time * (1 + wall.component) * wall.position.y); });
}

}  // namespace ashlar::test
