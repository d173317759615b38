#include <ashlar/ashlar.hpp>

#include "cases.hpp"
#include "noise.hpp"

namespace ashlar::bench {
namespace {

using FieldList = std::vector<Field<double>>;

struct Workload {
    int levels = 1;
    int components = 1;
    Centring centring{};
    double tolerance = 1e-10;
    std::function<FieldList(const Layout&)> coefficient = [](const Layout&) { return FieldList(); };
    std::function<Equation(const FieldList& coefficient)> equation = [](const FieldList&) { return Poisson{}; };
};

// Each finer level is the central half of the one below.
Hierarchy hierarchy_for(const Setup& setup, int levels) {
    AmrSettings settings{.max_level = levels - 1, .max_box = setup.box};
    if (levels > 1 && setup.n % (2 * Tiling::default_edge) != 0) settings.tile = 2;
    const auto corner = [&](double share) {
        return Point{share * setup.shape[0], share * setup.shape[1], share * setup.shape[2]};
    };
    for (int level = 1; level < levels; ++level)
        settings.fixed[level] = {{corner(0.5 - 0.5 / (1 << level)), corner(0.5 + 0.5 / (1 << level))}};
    return {setup.runtime, Geometry({.cells = {setup.n, setup.n, setup.n}, .hi = setup.shape}), settings};
}

// On new layouts, which have no plans yet.
struct Data {
    Hierarchy hierarchy;
    AmrField<double> u;
    AmrField<double> rhs;
    FieldList coefficient;

    Data(const Setup& setup, const Workload& workload)
        : hierarchy(hierarchy_for(setup, workload.levels)),
          u(hierarchy, {.name = "u",
                        .components = workload.components,
                        .centring = workload.centring,
                        .boundaries = dirichlet(0)}),
          rhs(hierarchy, {.name = "rhs", .components = workload.components, .centring = workload.centring}) {
        hierarchy.build([&](const Level& level) { set_to_noise(rhs[level]); });
        coefficient = workload.coefficient(hierarchy[0].layout);
    }

    [[nodiscard]] double largest_rhs() const {
        double largest = 0;
        for (const Level& level : hierarchy.levels())
            for (int component = 0; component < rhs.spec().components; ++component)
                largest = greater(largest, norm_max(rhs[level], component));
        return largest;
    }
};

ASHLAR_INLINE double exact_in_rz(Point at) { return std::cos(pi / 2 * at.x) * std::sin(pi * at.y); }

Result measure(const Setup& setup, const Workload& workload) {
    const double setup_seconds = setup.median_of([&] {
        Data data(setup, workload);
        return setup.seconds_of([&] {
            solve(workload.equation(data.coefficient), data.u, data.rhs, {.max_iterations = 0, .must_converge = false});
        });
    });

    Data data(setup, workload);
    const Equation equation = workload.equation(data.coefficient);
    Result result;
    Solver solver;
    result.seconds = setup.median_seconds([&] {
        for (const Level& level : data.hierarchy.levels()) fill(data.u[level], 0);
        result.iterations = solver.solve(equation, data.u, data.rhs, {.tolerance = workload.tolerance}).iterations;
    });
    result.check = norm_max(data.u[workload.levels - 1]);
    result.digest = digest(data.u);
    const double size = data.largest_rhs();
    residual(equation, data.u, data.rhs, data.rhs);
    result.solve = {setup_seconds, data.largest_rhs() / size};
    return result;
}

Field<double> smooth(const Layout& layout, Centring centring) {
    Field<double> field(layout, {.name = "smooth", .centring = centring});
    const Geometry geometry = layout.geometry();
    for_each_cell("smooth", writes(field), [=] ASHLAR_KERNEL(int i, int j, int k, View<double> value) {
        const Point x = geometry.position(i, j, k, centring);
        const auto wave = [&](int axis) { return std::sin(2 * pi * x[axis] / geometry.hi()[axis]); };
        value(i, j, k) = std::pow(10.0, wave(0) * wave(1) * wave(2));
    });
    return field;
}

FieldList smooth_faces(const Layout& layout) {
    FieldList faces;
    for (int axis = 0; axis < 3; ++axis) faces.push_back(smooth(layout, Centring::face(axis)));
    return faces;
}

FieldList jumping_cells(const Layout& layout, const std::string& pattern) {
    FieldList cells;
    cells.emplace_back(layout, FieldSpec{.name = "jump", .ghosts = 1, .boundaries = Boundary::extrapolated()});
    const int n = layout.geometry().domain().extent().x;
    const bool is_sphere = pattern == "sphere";
    const bool is_checker = pattern == "checker";
    for_each_cell("jump", writes(cells.front()), [=] ASHLAR_KERNEL(int i, int j, int k, View<double> value) {
        double from_centre = 0;
        double from_lattice = 0;
        int parity = 0;
        for (int axis = 0; axis < 3; ++axis) {
            const double x = (Index(i, j, k)[axis] + 0.5) / n;
            from_centre += square(x - 0.5);
            from_lattice += square(x - (std::floor(3 * x) + 0.5) / 3);
            parity += int(8 * x);
        }
        const bool is_high = is_sphere ? from_centre < 0.0625 : is_checker ? parity % 2 == 1 : from_lattice < 0.01;
        value(i, j, k) = is_high ? 1e4 : 1;
    });
    fill_ghosts(cells.front());
    return cells;
}

Equation helmholtz(const FieldList& beta) { return Helmholtz{.beta = beta}; }

}  // namespace

Result poisson_case(const Setup& setup) { return measure(setup, {}); }

Result composite_case(const Setup& setup) { return measure(setup, {.levels = 3}); }

Result varcoef_case(const Setup& setup) { return measure(setup, {.coefficient = smooth_faces, .equation = helmholtz}); }

Result jump_case(const Setup& setup) {
    return measure(setup, {.tolerance = 1e-8,
                           .coefficient = [&](const Layout& layout) { return jumping_cells(layout, setup.pattern); },
                           .equation = helmholtz});
}

Result nodal_case(const Setup& setup) {
    const auto smooth_cells = [](const Layout& layout) {
        FieldList cells;
        cells.push_back(smooth(layout, Centring::cell()));
        return cells;
    };
    return measure(setup, {.centring = Centring::node(),
                           .coefficient = smooth_cells,
                           .equation = [](const FieldList& beta) { return Poisson{beta}; }});
}

Result tensor_case(const Setup& setup) {
    return measure(setup, {.components = 3, .coefficient = smooth_faces, .equation = [](const FieldList& eta) {
                               return Viscous{.eta = eta};
                           }});
}

Result rz_case(const Setup& setup) {
    const Geometry geometry({.cells = {setup.n, setup.n}, .coordinates = Coordinates::cylindrical});
    const Layout layout(setup.runtime, geometry, setup.box);
    Field<double> u(layout, {.name = "u", .boundaries = dirichlet(0)});
    Field<double> rhs(layout, {.name = "rhs"});
    for_each_cell("source", writes(rhs), [=] ASHLAR_KERNEL(int i, int j, int k, View<double> value) {
        const Point at = geometry.position(i, j, k);
        value(i, j, k) = -exact_in_rz(at) * (1.25 * pi * pi + pi / 2 * std::tan(pi / 2 * at.x) / at.x);
    });

    Result result;
    Solver solver;
    result.seconds = setup.median_seconds([&] {
        fill(u, 0);
        result.iterations = solver.solve(Poisson{}, u, rhs, {.tolerance = 1e-10}).iterations;
    });
    result.check = reduce_max("error", reads(u), [=] ASHLAR_KERNEL(int i, int j, int k, View<const double> found) {
        return std::abs(found(i, j, k) - exact_in_rz(geometry.position(i, j, k)));
    });
    result.digest = digest(u);
    return result;
}

}  // namespace ashlar::bench
