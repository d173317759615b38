// A Fisher-KPP front, du/dt = D div grad u + r u (1 - u), on an adaptive hierarchy: the reaction is explicit, and the
// diffusion implicit across all levels. Tracers drift along the front at the speed u, and add up their dose of it.
// A finished run is checked against the travelling wave of Ablowitz and Zeppetella (1979).
// Run it as: reaction mesh.cells=32 32
#include <cmath>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include <ashlar/ashlar.hpp>

using namespace ashlar;

namespace fisher {

// The exact wave, which runs along x.
struct Wave {
    double steepness;
    double speed;
    double start;

    ASHLAR_INLINE double phase(double x, double t) const { return steepness * (x - start - speed * t); }
    ASHLAR_INLINE double value(double x, double t) const { return 1 / square(1 + std::exp(phase(x, t))); }

    // An integral of the value over time, at a fixed x.
    ASHLAR_INLINE double dose(double x, double t) const {
        const double z = phase(x, t);
        return (std::log(1 + std::exp(-z)) - 1 / (1 + std::exp(z))) / (steepness * speed);
    }
};

void program(const Runtime& runtime, Inputs& inputs) {
    Simulation sim(runtime, inputs,
                   {.mesh = {.cells = {32, 32}, .periodic = {false, true}},
                    .tag = {{"u.gradient", {0.05}}},
                    .amr = {.max_level = 2},
                    .time = {.stop = 0.5},
                    .output = {.history_every = 10}});
    if (sim.hierarchy().coarsest_geometry().dimensions() != 2) inputs.refuse("mesh.cells", "needs two numbers");
    const double diffusivity = inputs.get("front.diffusivity", 0.004, "D", above(0));
    const double rate = inputs.get("front.rate", 9.6, "r, of growth", above(0));
    const double resolution = inputs.get("front.step", 0.1, "longest step, in units of 1 / r", between(1e-4, 1));
    const int per_cell = inputs.get("tracers.per_cell", 1, "tracers in each cell at the start", at_least(1));
    const Wave wave{.steepness = std::sqrt(rate / (6 * diffusivity)),
                    .speed = 5 * std::sqrt(rate * diffusivity / 6),
                    .start = 0.35};

    // The walls hold the exact values, for ghosts and solves alike.
    const Boundary exact =
        wall_condition([=] ASHLAR_KERNEL(Wall wall) { return dirichlet(wave.value(wall.position.x, wall.time)); });
    AmrField<double>& u = sim.declare_field({.name = "u", .ghosts = 1, .boundaries = exact});
    AmrField<double>& crowd = sim.declare_field({.name = "crowd", .evolves = false});  // tracers per unit area

    Species& tracers = sim.declare_species({.name = "tracers", .walls = WallAction::reflect});
    const Attribute<double> dose = tracers.add_attribute("dose");
    const Attribute<double> first_y = tracers.add_attribute("first_y");
    const Attribute<double> weight = tracers.add_attribute("weight");

    double& first_total = sim.declare_value("first_total", 0.0);
    std::int64_t& cycles = sim.declare_value("cycles", std::int64_t{0});

    sim.initialise = [&](const Level& level) {
        const Geometry geometry = level.geometry;
        for_each_cell("wave", writes(u[level]), [=] ASHLAR_KERNEL(int i, int j, int k, View<double> v) {
            v(i, j, k) = wave.value(geometry.position(i, j, k).x, 0);
        });
    };

    sim.after_initialise = [&] {
        create_particles("seed", tracers, per_cell, [=] ASHLAR_KERNEL(MovingParticle p, Birth birth) {
            Random draw(1, 0, p.id());
            p.move_to(birth.at({draw.uniform(), draw.uniform(), 0.5}));
            p[first_y] = p.position().y;
            p[weight] = 1;
        });
        deposit(tracers, weight, crowd);
        first_total = integral(u);
    };

    // The keys refine the front; this adds the foot ahead of it, which sets its speed.
    sim.tag = [&](const Level& level, Tags& tags) {
        if (level.number > 0) return;
        tag_where("foot", tags, reads(u[level]), [] ASHLAR_KERNEL(int i, int j, int k, View<const double> v) {
            return v(i, j, k) > 0.001 && v(i, j, k) < 0.5;
        });
    };

    // Only the reaction limits the step.
    sim.stable_step = [&](const Level&) { return resolution / rate; };

    // Moves the tracers for a time, through u as it is now.
    const auto carry = [&](double duration) {
        for (int n = 0; n < sim.hierarchy().level_count(); ++n) u.fill_ghosts(n);
        for_each_particle("carry", moves(tracers), gathers(u), [=] ASHLAR_KERNEL(MovingParticle p, Gather<> v) {
            const double gain = duration * v(p.position());
            p[dose] += gain;
            p.move_by({0, gain, 0});
        });
    };

    Solver diffusion;
    sim.advance_all = [&](const std::vector<Level>& levels) {
        const double dt = levels.front().dt();
        for (const Level& level : levels) copy(u.old(level), u[level]);
        carry(dt / 2);
        for (const Level& level : levels) {
            for_each_cell("react", updates(u[level]), [=] ASHLAR_KERNEL(int i, int j, int k, View<double> v) {
                const double half = v(i, j, k) * (1 + dt / 2 * rate * (1 - v(i, j, k)));  // the midpoint rule
                v(i, j, k) += dt * rate * half * (1 - half);
            });
        }
        cycles += diffusion.solve(Helmholtz{.b = dt, .beta = diffusivity}, u, u, {.tolerance = 1e-8}).iterations;
        carry(dt / 2);
    };

    sim.after_step = [&] { deposit(tracers, weight, crowd); };

    sim.derive({.name = "growth"}, [&](const Level& level, Field<double>& growth) {
        for_each_cell("growth", reads(u[level]), writes(growth),
                      [=] ASHLAR_KERNEL(int i, int j, int k, View<const double> v, View<double> g) {
                          g(i, j, k) = rate * v(i, j, k) * (1 - v(i, j, k));
                      });
    });
    sim.record("total", [&] { return integral(u); });
    sim.record("cycles_so_far", [&] { return static_cast<double>(cycles); });

    sim.run();
    if (!sim.summary().finished) return;

    // On the unit square these hold at any time, so also after time.max_steps.
    const double t = sim.summary().time;
    const double shape_miss =
        integral("shape", u, [=] ASHLAR_KERNEL(int i, int j, int k, Point centre, View<const double> v) {
            return std::abs(v(i, j, k) - wave.value(centre.x, t));
        });
    const double dose_miss = reduce_max("dose", reads(tracers), [=] ASHLAR_KERNEL(ConstParticle p) {
        return std::abs(p[dose] - (wave.dose(p.position().x, t) - wave.dose(p.position().x, 0)));
    });
    const double drift_miss = reduce_max("drift", reads(tracers), [=] ASHLAR_KERNEL(ConstParticle p) {
        const double gap = p.position().y - p[first_y] - p[dose];
        return std::abs(gap - std::floor(gap + 0.5));  // y is periodic
    });
    const auto check = [&](const std::string& name, double miss, double tolerance) {
        sim.report(name, miss);
        if (!(std::abs(miss) <= tolerance)) throw std::runtime_error(name + " is beyond its tolerance");
    };
    const double middle = wave.start + wave.speed * t;
    check("travel_error", integral(u) - first_total - wave.speed * t, 0.006);
    check("shape_error", shape_miss, 0.006);
    check("probe_error", probe(u, {middle, 0.5, 0.5}) - 0.25, 0.04);
    check("dose_error", dose_miss, 0.015);
    check("drift_error", drift_miss, 1e-9);
    check("count_error", integral(crowd) / static_cast<double>(tracers.tally().created) - 1, 1e-9);
}

}  // namespace fisher

int main(int argc, char** argv) { return ashlar::run(argc, argv, fisher::program); }
