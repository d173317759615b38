// A cold, uniform sphere of particles falls in on itself. Its mass, its radius and the constant of gravity are 1.

#include <ashlar/ashlar.hpp>

using namespace ashlar;

// Each shell's radius is cos^2(angle) of what it was, at the time (angle + sin(angle) cos(angle)) / sqrt(2).
double exact_shrinkage(double time) {
    double low = 0;
    double high = pi / 2;
    for (int halving = 0; halving < 60; ++halving) {
        const double angle = (low + high) / 2;
        (angle + std::sin(angle) * std::cos(angle) < std::sqrt(2.0) * time ? low : high) = angle;
    }
    return square(std::cos(low));
}

ASHLAR_INLINE double radius_of(Point at) { return std::sqrt(square(at.x) + square(at.y) + square(at.z)); }

double half_mass_radius(const Species& stars) {
    double low = 0;
    double high = 2;
    for (int halving = 0; halving < 30; ++halving) {
        const double radius = (low + high) / 2;
        const auto within = reduce_sum("within", reads(stars), [=] ASHLAR_KERNEL(ConstParticle p) {
            return int{radius_of(p.position()) < radius};
        });
        (2 * within < stars.tally().present ? low : high) = radius;
    }
    return low;
}

void collapse(const Runtime& runtime, Inputs& inputs) {
    Simulation sim(runtime, inputs,
                   {.mesh = {.cells = {32, 32, 32}, .lo = {-2, -2, -2}, .hi = {2, 2, 2}},
                    .tag = {{"stars.count", {8}}},
                    .amr = {.max_level = 2},
                    .time = {.stop = (pi / 4 + 0.5) / std::sqrt(2.0), .cfl = 0.5, .subcycle = false}});
    sim.hierarchy().coarsest_geometry().require_uniform("collapse");
    if (sim.hierarchy().coarsest_geometry().dimensions() != 3) inputs.refuse("mesh.cells", "give three numbers");
    const int side = inputs.get("collapse.lattice", 4, "particles along the edge of a cell of level 0", between(1, 32));

    const bool is_open =
        inputs.choose("collapse.walls", {"monopole", "open"}, "the potential beyond the domain") == "open";

    // From afar the sphere is a point. An open boundary needs no such knowledge, and costs a transform.
    const Boundary monopole =
        wall_condition([] ASHLAR_KERNEL(Wall wall) { return dirichlet(-1 / radius_of(wall.position)); });
    auto& density = sim.declare_field({.name = "density", .evolves = false});
    auto& potential = sim.declare_field({.name = "potential",
                                         .ghosts = 2,
                                         .boundaries = is_open ? Boundary::open() : monopole,
                                         .interpolation = Interpolation::quadratic,
                                         .evolves = false});
    Species& stars = sim.declare_species({.name = "stars", .walls = WallAction::absorb});
    const auto vx = stars.add_attribute("vx");
    const auto vy = stars.add_attribute("vy");
    const auto vz = stars.add_attribute("vz");
    double& first_radius = sim.declare_value("first_radius", 0.0);

    const auto weigh = [&] {
        const double mass = 1 / double(stars.tally().present);
        deposit("weigh", stars, density, {}, [=] ASHLAR_KERNEL(ConstParticle) { return mass; });
    };
    const auto drift = [&](double dt) {
        for_each_particle("drift", moves(stars),
                          [=] ASHLAR_KERNEL(MovingParticle p) { p.move_by({dt * p[vx], dt * p[vy], dt * p[vz]}); });
    };

    sim.after_initialise = [&] {
        create_particles("lattice", stars, side * side * side, [=] ASHLAR_KERNEL(MovingParticle p, Birth birth) {
            const Index site = Box::of_extent(side).point(birth.number);
            p.move_to(birth.at({(site.x + 0.5) / side, (site.y + 0.5) / side, (site.z + 0.5) / side}));
        });
        remove_particles("round off", stars, [] ASHLAR_KERNEL(ConstParticle p) { return radius_of(p.position()) > 1; });
        if (stars.tally().present == 0) inputs.refuse("collapse.lattice", "no particle lies in the sphere; raise it");
        first_radius = half_mass_radius(stars);
        weigh();
    };

    // No particle crosses a cell in a step, even from rest, where the pull is at most 1.
    sim.stable_step = [&](const Level& level) {
        const double width = level.geometry.spacing().x;
        const double speed = reduce_max(
            "speed", reads(stars), [=] ASHLAR_KERNEL(ConstParticle p) { return radius_of({p[vx], p[vy], p[vz]}); });
        return width / (speed + std::sqrt(width));
    };

    // Drift, kick, drift.
    sim.advance_all = [&](const std::vector<Level>& levels) {
        const double dt = levels[0].dt();
        drift(dt / 2);
        weigh();
        solve(Poisson{1 / (4 * pi)}, potential, density, {.tolerance = 1e-8});
        for (const Level& level : levels) {
            potential.fill_ghosts(level);
            const Point h = level.geometry.spacing();
            for_each_particle(
                "kick", updates(stars, level), gathers(potential), [=] ASHLAR_KERNEL(Particle p, Gather<> phi) {
                    const Point at = p.position();
                    p[vx] -= dt * (phi({at.x + h.x, at.y, at.z}) - phi({at.x - h.x, at.y, at.z})) / (2 * h.x);
                    p[vy] -= dt * (phi({at.x, at.y + h.y, at.z}) - phi({at.x, at.y - h.y, at.z})) / (2 * h.y);
                    p[vz] -= dt * (phi({at.x, at.y, at.z + h.z}) - phi({at.x, at.y, at.z - h.z})) / (2 * h.z);
                });
        }
        drift(dt / 2);
    };

    double& mass_error = sim.declare_value("mass_error", 0.0);
    sim.after_step = [&] { mass_error = std::max(mass_error, std::abs(integral(density) - 1)); };
    sim.record("shrinkage", [&] { return half_mass_radius(stars) / first_radius; });
    sim.record("exact_shrinkage", [&] { return exact_shrinkage(sim.hierarchy()[0].time); });

    sim.run();

    const double exact = exact_shrinkage(sim.summary().time);
    if (exact > 1e-6)  // after that, the sphere has fallen through itself
        sim.report("radius_error", std::abs(half_mass_radius(stars) / first_radius / exact - 1));
    sim.report("mass_error", mass_error);
}

int main(int argc, char** argv) { return ashlar::run(argc, argv, collapse); }
