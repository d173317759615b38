// The gravitational potential of two stars that circle each other, on levels that follow them.

#include <ashlar/ashlar.hpp>

using namespace ashlar;

// Two Plummer spheres, whose potential is known exactly.
struct Stars {
    Index active;
    double core;

    // The sum of `term(mass, softened distance)` over the stars.
    template <class Term>
    ASHLAR_INLINE double sum(Point p, double time, const Term& term) const {
        const auto star = [&](double mass, double radius) {
            const Point offset{p.x - 0.5 - radius * std::cos(2 * pi * time),
                               (p.y - 0.5 - radius * std::sin(2 * pi * time)) * active.y, (p.z - 0.5) * active.z};
            return term(mass, std::sqrt(square(offset.x) + square(offset.y) + square(offset.z) + square(core)));
        };
        return star(2, 0.125) + star(1, -0.25);
    }

    ASHLAR_INLINE double potential(Point p, double time) const {
        return sum(p, time, [](double mass, double distance) { return -mass / distance; });
    }

    // The Laplacian of that, which in 3D is the density.
    ASHLAR_INLINE double source(Point p, double time) const {
        return sum(p, time, [this](double mass, double distance) {
            return mass * (active.y + active.z - 2 + 3 * square(core / distance)) / (distance * square(distance));
        });
    }
};

void poisson(const Runtime& runtime, Inputs& inputs) {
    Simulation sim(runtime, inputs, {.mesh = {.cells = {64, 64, 64}}, .amr = {.max_level = 2}, .time = {.stop = 0}});
    sim.hierarchy().coarsest_geometry().require_uniform("poisson");
    const Stars stars{sim.hierarchy().coarsest_geometry().active(),
                      inputs.get("poisson.core", 0.04, "radius of the stars' cores", above(0))};
    const double threshold = inputs.get("poisson.threshold", 0.02, "refine where rho dx^2 is above this", above(0));
    const SolveOptions options{.tolerance = inputs.get("poisson.tolerance", 1e-10, "relative residual", above(0))};

    const Boundary exact =
        wall_condition([=] ASHLAR_KERNEL(Wall wall) { return dirichlet(stars.potential(wall.position, wall.time)); });
    auto& phi = sim.declare_field({.name = "phi", .boundaries = exact});
    auto& rho = sim.declare_field({.name = "rho"});

    const auto place_stars = [&](const Level& level) {
        const Geometry geometry = level.geometry;
        const double time = level.time;
        for_each_cell("stars", writes(rho[level]), [=] ASHLAR_KERNEL(int i, int j, int k, View<double> source) {
            source(i, j, k) = stars.source(geometry.position(i, j, k), time);
        });
    };
    int& iterations = sim.declare_value("iterations", 0);
    double& residual = sim.declare_value("residual", 0.0);
    const auto find_potential = [&] {
        const SolveReport report = solve(Poisson{}, phi, rho, options);
        iterations = report.iterations;
        residual = report.relative_residual;
    };

    sim.initialise = place_stars;
    sim.after_initialise = find_potential;

    sim.tag = [&](const Level& level, Tags& tags) {
        const double least = threshold * square(level.geometry.inverse_spacing().x);
        tag_where("tag stars", tags, reads(rho[level]),
                  [=]
                  ASHLAR_KERNEL(int i, int j, int k, View<const double> source) { return source(i, j, k) > least; });
    };

    // The lighter star moves by one cell of level 0.
    sim.stable_step = [&](const Level&) { return sim.hierarchy()[0].geometry.spacing().x / (2 * pi * 0.25); };

    sim.advance_all = [&](const std::vector<Level>& levels) {
        for (const Level& level : levels) {
            place_stars(level);
            copy(phi.old(level), phi[level]);  // as the first guess
        }
        find_potential();
    };

    sim.run();

    const Level finest = sim.hierarchy().levels().back();
    const Geometry geometry = finest.geometry;
    const double time = finest.time;
    sim.report(
        "error",
        reduce_max("error", reads(phi[finest]), [=] ASHLAR_KERNEL(int i, int j, int k, View<const double> found) {
            return std::abs(found(i, j, k) / stars.potential(geometry.position(i, j, k), time) - 1);
        }));
    sim.report("iterations", iterations);
    sim.report("residual", residual);
}

int main(int argc, char** argv) { return ashlar::run(argc, argv, poisson); }
