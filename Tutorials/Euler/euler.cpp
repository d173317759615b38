// A compressible gas in 1D, 2D or 3D, to second order: linear reconstruction, HLLC fluxes and two Runge-Kutta stages.

#include <algorithm>

#include "problems.hpp"

using namespace ashlar;
using gas::State;

enum class Problem : std::uint8_t { sod, sedov, wave };

struct Solution {
    Problem problem;
    gas::Sod sod;
    gas::Sedov sedov;
    Index active;

    ASHLAR_INLINE State operator()(Point at, double time) const {
        return problem == Problem::sod     ? sod(at, time)
               : problem == Problem::sedov ? sedov(at)
                                           : gas::Wave{}(at, time, active);
    }
};

// The blast has mirrors on its low sides. All other walls let the gas through.
Boundaries walls_for(Problem problem) {
    Boundaries walls(Boundary::extrapolated());
    for (int axis = 0; axis < 3 && problem == Problem::sedov; ++axis)
        walls.on(Side::low(axis), neumann()).on(Side::low(axis), gas::along_x + axis, dirichlet());
    return walls;
}

// Behind the shock the pressure is nearly even, and ahead of it next to nothing.
double measure_shock_radius(const AmrField<double>& u, gas::Law law) {
    const double threshold = (law.gamma - 1) * probe(u, {0, 0, 0}, gas::energy);
    const double octant = integral("shocked", u, [=] ASHLAR_KERNEL(int i, int j, int k, Point, View<const double> v) {
        return law.primitive(gas::load(v, {i, j, k}))[gas::pressure] > 0.9 * threshold ? 1.0 : 0.0;
    });
    return std::cbrt(6 * octant / pi);
}

Summary euler(const Runtime& runtime, Inputs& inputs) {
    const std::string name = inputs.choose("euler.problem", {"sod", "sedov", "wave"}, "the initial state");
    const Problem problem = name == "sod" ? Problem::sod : name == "sedov" ? Problem::sedov : Problem::wave;
    Simulation sim(runtime, inputs,
                   {.mesh = {.cells = {128}, .periodic = std::vector(3, problem == Problem::wave)},
                    .tag = {{"density.gradient", {0.01}}},
                    .time = {.stop = 0.2, .max_retries = problem == Problem::wave ? 0 : 8}});
    const gas::Law law{inputs.get("euler.gamma", 1.4, "ratio of specific heats", above(1))};
    const Geometry& mesh = sim.hierarchy().coarsest_geometry();
    if (problem == Problem::sedov && (mesh.dimensions() != 3 || law.gamma != 1.4))
        inputs.refuse("euler.problem", "the blast is for three dimensions and a gamma of 1.4");
    const Solution solution{
        problem,
        gas::Sod(law.gamma),
        {law.gamma, inputs.get("euler.blast_radius", 0.05, "of the blast's first energy", above(0))},
        mesh.active()};

    const Point width = mesh.spacing();
    if (problem == Problem::sedov && solution.sedov.radius < 1.5 * std::max({width.x, width.y, width.z}))
        inputs.refuse("euler.blast_radius", "level 0 cannot resolve it; make it at least one and a half cells");

    auto& u = sim.declare_field({.name = "gas",
                                 .components = gas::count,
                                 .component_names = {"density", "momentum_x", "momentum_y", "momentum_z", "energy"},
                                 .ghosts = 2,
                                 .boundaries = walls_for(problem)});
    RungeKutta stepper({&u}, inputs.get("euler.order", 2, "of the Runge-Kutta method", between(2, 4)));

    // With what has left through the walls, these never change.
    const std::vector<double>& outflow = u.track_outflow();
    const auto total = [&](int n) { return integral(u, n) + outflow[n]; };
    std::vector<double>& at_start = sim.declare_value("at_start", std::vector<double>());
    sim.after_initialise = [&] { at_start = {total(gas::density), total(gas::energy)}; };
    sim.record("mass", [&] { return total(gas::density); });
    sim.record("energy", [&] { return total(gas::energy); });

    sim.initialise = [&](const Level& level) {
        const Geometry geometry = level.geometry;
        const double time = level.time;
        for_each_cell("start", writes(u[level]), [=] ASHLAR_KERNEL(int i, int j, int k, View<double> v) {
            gas::store(law.conserved(solution(geometry.position(i, j, k), time)), v, {i, j, k});
        });
    };

    sim.stable_step = [&](const Level& level) {
        const Point inverse = level.geometry.inverse_spacing();
        return 1 / reduce_max("crossing rate", reads(u[level]),
                              [=] ASHLAR_KERNEL(int i, int j, int k, View<const double> v) {
                                  return law.crossing_rate(law.primitive(gas::load(v, {i, j, k})), inverse);
                              });
    };

    const auto rates = [&](const Stage& stage) {
        Field<double> w(stage.level.layout, {.name = "primitive", .components = gas::count, .ghosts = 2}, Unwritten{});
        const Point inverse = stage.level.geometry.inverse_spacing();
        const double rate =
            reduce_max("primitive", with_ghosts(w), writes(w), reads(stage.values(u)),
                       [=] ASHLAR_KERNEL(int i, int j, int k, View<double> to, View<const double> from) {
                           const State state = law.primitive(gas::load(from, {i, j, k}));
                           gas::store(state, to, {i, j, k});
                           return choose(state[gas::density] > 0, law.crossing_rate(state, inverse), HUGE_VAL);
                       });
        // Waves can speed up within a step, as when a membrane bursts.
        if (!(rate * stage.level.dt() <= 1)) throw StepRejected("a wave would cross more than a cell");
        apply_fluxes("hllc", u, stage, reads(w, Reach{2}), gas::Hllc{law});
    };
    sim.advance = [&](const Level& level) { stepper.step(level, rates); };

    sim.run();

    const double time = sim.summary().time;
    sim.report("mass_drift", std::abs(total(gas::density) / at_start[0] - 1));
    sim.report("energy_drift", std::abs(total(gas::energy) / at_start[1] - 1));
    if (problem == Problem::sedov) {
        const double radius = measure_shock_radius(u, law);
        sim.report("shock_radius", radius);
        sim.report("radius_error", std::abs(radius / gas::Sedov::shock_radius(time) - 1));
    } else {
        sim.report("l1_error",
                   integral("error", u, [=] ASHLAR_KERNEL(int i, int j, int k, Point at, View<const double> v) {
                       return std::abs(v(i, j, k, gas::density) - solution(at, time)[gas::density]);
                   }));
    }
    return sim.summary();
}

int main(int argc, char** argv) { return ashlar::run(argc, argv, euler); }
