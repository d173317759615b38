#include <filesystem>
#include <fstream>

#include <unistd.h>

#include "bodies.hpp"

namespace ashlar::bench {
namespace {

Result measure_cutting(const Setup& setup, std::pair<double, double> exact, const std::function<Body()>& make_body) {
    const Layout whole(setup.runtime, Geometry({.cells = {setup.n, setup.n, setup.n}}), setup.box);
    std::optional<Layout> cut;
    Result result;
    result.seconds = setup.median_seconds([&] {
        cut.reset();
        cut = embed(make_body(), whole);
    });
    const CutReport report = report_cuts(*cut);
    result.check = report.solid_volume;
    result.digest =
        mix_bits(std::bit_cast<std::uint64_t>(report.solid_volume)) ^ std::bit_cast<std::uint64_t>(report.wall_area);
    result.figures = {{"cut_cells", double(report.cut_cells)},
                      {"altered_cells", double(report.altered_cells)},
                      {"least_fraction", report.least_fraction}};
    if (exact.first > 0)
        result.figures.insert(result.figures.end(), {{"volume_error", report.solid_volume / exact.first - 1},
                                                     {"area_error", report.wall_area / exact.second - 1}});
    return result;
}

// An octahedron with `edge` parts to an edge, blown up to the sphere. Returns its own volume and area.
std::pair<double, double> write_sphere(const std::string& path, int edge) {
    const Point centre = Solid{Solid::sphere, 0}.centre();
    std::ofstream file(path, std::ios::binary);
    const auto write = [&](const auto& value) { file.write(reinterpret_cast<const char*>(&value), sizeof value); };
    write(std::array<char, 80>{});
    write(std::uint32_t(8 * edge * edge));
    double volume = 0;
    double area = 0;
    for_each_point(Box{0, 1}, [&](Index octant) {
        const Index sign = 1 - 2 * octant;
        const auto facet = [&](std::array<Index, 3> corners) {
            if (sign.product() < 0) std::swap(corners[1], corners[2]);
            std::array<float, 12> numbers{};
            Point at[3];
            for (int n = 0; n < 3; ++n) {
                const Index way = sign * corners[n].with(2, edge - corners[n].x - corners[n].y);
                const Point ray{double(way.x), double(way.y), double(way.z)};
                for (int axis = 0; axis < 3; ++axis)
                    numbers[3 * n + 3 + axis] = float(centre[axis] + Solid::radius / norm_of(ray) * ray[axis]);
                at[n] = Point{numbers[3 * n + 3], numbers[3 * n + 4], numbers[3 * n + 5]} - centre;
            }
            const Point u = at[1] - at[0];
            const Point v = at[2] - at[0];
            const Point normal{u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
            volume += dot_of(normal, at[0]) / 6;
            area += norm_of(normal) / 2;
            write(numbers);
            write(std::uint16_t{0});
        };
        for (int i = 0; i < edge; ++i)
            for (int j = 0; i + j < edge; ++j) {
                facet({Index(i, j, 0), {i + 1, j, 0}, {i, j + 1, 0}});
                if (i + j + 1 < edge) facet({Index(i + 1, j, 0), {i + 1, j + 1, 0}, {i, j + 1, 0}});
            }
    });
    return {volume, area};
}

// wave: a product of sines. schwartz: a slower one about the cube's centre. exterior: harmonic, and on the true sphere
// zero, or else with no normal gradient.
struct Exact {
    bool is_wave;
    bool is_dirichlet;
    Point centre;
    double rate;
    double origin;

    ASHLAR_INLINE double factor(Point at, int axis, bool differentiated) const {
        const double phase = (axis + 1) * rate * (at[axis] - origin);
        return differentiated ? (axis + 1) * rate * std::cos(phase) : std::sin(phase);
    }
    ASHLAR_INLINE double wave(Point at, int along = -1) const {
        return factor(at, 0, along == 0) * factor(at, 1, along == 1) * factor(at, 2, along == 2);
    }
    ASHLAR_INLINE double operator()(Point at) const {
        if (is_wave) return wave(at);
        const double ratio = Solid::radius / greater(norm_of(at - centre), 1e-9);
        return is_dirichlet ? 1 - ratio : (at.x - centre.x) * (1 + ratio * ratio * ratio / 2);
    }

    ASHLAR_INLINE WallCondition operator()(Wall wall) const { return dirichlet((*this)(wall.position)); }
    ASHLAR_INLINE WallCondition operator()(BodyWall wall, int /*component*/, double /*time*/) const {
        if (is_dirichlet) return dirichlet(wave(wall.position));
        return neumann(dot_of(wall.normal, {wave(wall.position, 0), wave(wall.position, 1), wave(wall.position, 2)}));
    }
};

struct CutData {
    Hierarchy hierarchy;
    AmrField<double> u;
    AmrField<double> rhs;

    // A second level covers the central half.
    static Hierarchy hierarchy_for(const Setup& setup) {
        AmrSettings settings{.max_level = setup.cut.levels - 1, .max_box = setup.box};
        if (setup.cut.levels > 1) settings.fixed[1] = {{{0.25, 0.25, 0.25}, {0.75, 0.75, 0.75}}};
        return {setup.runtime, Geometry({.cells = {setup.n, setup.n, setup.n}}), settings};
    }

    CutData(const Setup& setup, const Boundaries& walls, const std::function<void(Field<double>&)>& set_rhs)
        : hierarchy(hierarchy_for(setup)),
          u(hierarchy, {.name = "u", .boundaries = walls}),
          rhs(hierarchy, {.name = "rhs"}) {
        embed(body_where(Solid::of(setup)), hierarchy);
        hierarchy.build([&](const Level& level) { set_rhs(rhs[level]); });
    }
};

void set_to_laplacian(const Exact& exact, Field<double>& rhs) {
    const Geometry geometry = rhs.geometry();
    const CutCells cuts = rhs.layout().cut_cells();
    for_each_cell("source", writes(rhs), [=] ASHLAR_KERNEL(int i, int j, int k, View<double> f) {
        const Point at = geometry.position(i, j, k) + geometry.spacing().x * cuts[{i, j, k}].centroid;
        f(i, j, k) = exact.is_wave ? -14 * square(exact.rate) * exact.wave(at) : 0;
    });
}

// Where the unknown is: at the centroid of a cell's fluid.
void set_to_error(const Exact& exact, const Field<double>& u, Field<double>& error) {
    const Geometry geometry = u.geometry();
    const CutCells cuts = u.layout().cut_cells();
    for_each_cell("error", writes(error), reads(u),
                  [=] ASHLAR_KERNEL(int i, int j, int k, View<double> to, View<const double> found) {
                      to(i, j, k) = found(i, j, k) -
                                    exact(geometry.position(i, j, k) + geometry.spacing().x * cuts[{i, j, k}].centroid);
                  });
}

// Potential flow past the sphere, at unit speed along x. The potential here is what the projection takes from that
// speed.
struct PastSphere {
    Point centre;

    ASHLAR_INLINE double strength(Point at) const {
        const double ratio = Solid::radius / norm_of(at - centre);
        return ratio * ratio * ratio / 2;
    }
    ASHLAR_INLINE Point velocity(Point at) const {
        const Point offset = at - centre;
        return Point{1 + strength(at), 0, 0} - 3 * strength(at) * offset.x / dot_of(offset, offset) * offset;
    }
    ASHLAR_INLINE WallCondition operator()(Wall wall) const {
        return dirichlet(-(wall.position.x - centre.x) * strength(wall.position));
    }
};

void set_to_error(const PastSphere& exact, const Field<double>& velocity, Field<double>& error) {
    const Geometry geometry = velocity.geometry();
    const CutCells cuts = velocity.layout().cut_cells();
    for_each_cell("error", writes(error), reads(velocity),
                  [=] ASHLAR_KERNEL(int i, int j, int k, View<double> to, View<const double> u) {
                      const Point at = geometry.position(i, j, k) + geometry.spacing().x * cuts[{i, j, k}].centroid;
                      to(i, j, k) = norm_of(Point{u(i, j, k, 0), u(i, j, k, 1), u(i, j, k, 2)} - exact.velocity(at));
                  });
}

}  // namespace

Result cut_case(const Setup& setup) {
    const Solid solid = Solid::of(setup);
    return measure_cutting(setup, solid.measures(), [&] { return body_where(solid); });
}

Result stl_case(const Setup& setup) {
    const std::string path = "sphere-" + std::to_string(getpid()) + ".stl";
    const auto exact = write_sphere(path, setup.cut.edge);
    Result result = measure_cutting(setup, exact, [&] { return Body::stl(setup.runtime, path); });
    std::filesystem::remove(path);
    return result;
}

Result cut_poisson_case(const Setup& setup) {
    const std::string& solution = setup.cut.solution;
    const bool is_slow = solution == "schwartz";
    const Exact exact{solution != "exterior", setup.cut.wall == "dirichlet", Solid::of(setup).centre(),
                      is_slow ? 1 : pi, is_slow ? 0.5 : 0};
    Boundaries walls = solution == "noise" ? Boundary(dirichlet(0)) : wall_condition(exact);
    if (solution == "noise" || solution == "exterior")
        walls.on_body(exact.is_dirichlet ? dirichlet(0) : neumann(0));
    else
        walls.on_body(body_condition(exact));
    const auto set_rhs = [&](Field<double>& rhs) {
        solution == "noise" ? set_to_noise(rhs) : set_to_laplacian(exact, rhs);
    };
    // In a sealed cavity, the data of an exact solution balance only to the error of the scheme.
    const SolveOptions options{.remove_mean = setup.cut.body == "cavity"};

    const double setup_seconds = setup.median_of([&] {
        CutData data(setup, walls, set_rhs);
        return setup.seconds_of([&] {
            solve(Poisson{}, data.u, data.rhs,
                  {.max_iterations = 0, .remove_mean = options.remove_mean, .must_converge = false});
        });
    });
    CutData data(setup, walls, set_rhs);
    Result result;
    SolveReport report;
    {
        Solver solver;
        result.seconds = setup.median_seconds([&] {
            for (const Level& level : data.hierarchy.levels()) fill(data.u[level], 0);
            report = solver.solve(Poisson{}, data.u, data.rhs, options);
        });
    }
    result.iterations = report.iterations;
    result.digest = digest(data.u);

    result.solve = {setup_seconds, report.relative_residual};
    if (solution == "noise") {
        result.check = norm_max(data.u);
        return result;
    }
    for (const Level& level : data.hierarchy.levels()) set_to_error(exact, data.u[level], data.rhs[level]);
    result.check = norm_max(data.rhs);
    result.figures = {{"l1_error", norm_1(data.rhs) / (1 - report_cuts(data.hierarchy).solid_volume)}};
    return result;
}

Result cut_project_case(const Setup& setup) {
    const PastSphere exact{Solid::of(setup).centre()};
    Hierarchy hierarchy = CutData::hierarchy_for(setup);
    AmrField<double> velocity(hierarchy, {.name = "velocity", .components = 3, .ghosts = 1, .boundaries = neumann()});
    AmrField<double> potential(
        hierarchy, {.name = "potential",
                    .centring = Centring::node(),
                    .boundaries = setup.cut.solution == "zero" ? Boundary(dirichlet(0)) : wall_condition(exact)});
    AmrField<double> divergence(hierarchy, {.name = "divergence", .centring = Centring::node()});
    AmrField<double> error(hierarchy, {.name = "error"});
    embed(body_where(Solid::of(setup)), hierarchy);
    hierarchy.build([&](const Level& level) { fill(velocity[level].subfield(0), 1); });
    nodal_divergence(velocity, divergence);

    Result result;
    SolveReport report;
    {
        Solver solver;
        result.seconds = setup.median_seconds([&] {
            for (const Level& level : hierarchy.levels()) fill(potential[level], 0);
            report = solver.solve(Poisson{}, potential, divergence);
        });
    }
    for (const Level& level : hierarchy.levels()) fill(potential[level], 0);
    const double whole_seconds = setup.seconds_of([&] { project_cells(velocity, potential); });
    const double volume = 1 - report_cuts(hierarchy).solid_volume;
    result.check = integral(velocity) / volume;
    result.iterations = report.iterations;
    result.digest = digest(velocity);
    result.figures = {{"residual", report.relative_residual}, {"projection_seconds", whole_seconds}};
    if (Solid::of(setup).kind > Solid::centred) return result;
    for (const Level& level : hierarchy.levels()) set_to_error(exact, velocity[level], error[level]);
    result.figures.insert(result.figures.end(), {{"max_error", norm_max(error)}, {"l1_error", norm_1(error) / volume}});
    return result;
}

}  // namespace ashlar::bench
