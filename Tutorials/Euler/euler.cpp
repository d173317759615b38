// A compressible gas in 1D, 2D or 3D, to second order: linear reconstruction, HLLC fluxes and two Runge-Kutta stages.
// The mesh may be curved or graded.

#include "blast.hpp"
#include "formulas.hpp"

using namespace ashlar;
using gas::State;

enum class Problem : std::uint8_t { sod, sedov, wave, formulas };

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

// The blast has mirrors on its low sides and at the ends of angles. All other walls let the gas through.
Boundaries walls_for(Problem problem, const Geometry& mesh) {
    Boundaries walls(Boundary::extrapolated());
    for (int axis = 0; axis < 3 && problem == Problem::sedov; ++axis) {
        gas::mirror(walls, Side::low(axis));
        if (is_angle(mesh.coordinates(), axis)) gas::mirror(walls, Side::high(axis));
    }
    return walls;
}

// These kernels take either kind of metric, so that a uniform mesh pays for no tables.
template <class AnyMetric>
struct CrossingRate {
    gas::Law law;
    AnyMetric metric;

    ASHLAR_INLINE double operator()(int i, int j, int k, View<const double> u) const {
        return law.crossing_rate(law.primitive(gas::load(u, {i, j, k})), metric.inverse_widths({i, j, k}));
    }
};

// It also finds the crossing rate.
template <class AnyMetric>
struct ToPrimitive {
    gas::Law law;
    AnyMetric metric;

    ASHLAR_INLINE double operator()(int i, int j, int k, View<double> w, View<const double> u) const {
        const State state = law.primitive(gas::load(u, {i, j, k}));
        gas::store(state, w, {i, j, k});
        return choose(state[gas::density] > 0, law.crossing_rate(state, metric.inverse_widths({i, j, k})), HUGE_VAL);
    }
};

// Where the axes turn, momentum passes from one of its components to another.
void add_geometric_source(Field<double>& rate, const Field<double>& primitive) {
    const Metric metric = rate.layout().metric();
    for_each_cell("geometric source", updates(rate), reads(primitive),
                  [=] ASHLAR_KERNEL(int i, int j, int k, View<double> to, View<const double> from) {
                      const State w = gas::load(from, {i, j, k});
                      const Point velocity{w[gas::along_x], w[gas::along_y], w[gas::along_z]};
                      const Point source =
                          metric.geometric_source({i, j, k}, w[gas::density], velocity, w[gas::pressure]);
                      to(i, j, k, gas::along_x) += source.x;
                      to(i, j, k, gas::along_y) += source.y;
                      to(i, j, k, gas::along_z) += source.z;
                  });
}

Summary euler(const Runtime& runtime, Inputs& inputs) {
    const std::vector<std::string> names{"sod", "sedov", "wave", "formulas"};
    const std::string name = inputs.choose("euler.problem", names, "the initial state");
    const auto problem = Problem(std::find(names.begin(), names.end(), name) - names.begin());
    Simulation sim(runtime, inputs,
                   {.mesh = {.cells = {128}, .periodic = std::vector(3, problem == Problem::wave)},
                    .tag = problem == Problem::formulas ? TagSettings{} : TagSettings{{"density.gradient", {0.01}}},
                    .time = {.stop = 0.2, .max_retries = problem == Problem::wave ? 0 : 8}});
    const gas::Law law{inputs.get("euler.gamma", 1.4, "ratio of specific heats", above(1))};
    const Geometry& mesh = sim.hierarchy().coarsest_geometry();
    const bool is_curved = mesh.coordinates() != Coordinates::cartesian;
    if ((problem == Problem::sod || problem == Problem::wave) && is_curved)
        inputs.refuse("mesh.coordinates",
                      "the tube and the wave need a Cartesian mesh; the blast and formulas take any");
    const Solution solution{
        problem,
        gas::Sod(law.gamma),
        {law.gamma, inputs.get("euler.blast_radius", 0.05, "of the blast's first energy", above(0))},
        mesh.active()};

    if (problem == Problem::sedov) check_blast(inputs, mesh, solution.sedov);

    Boundaries walls = walls_for(problem, mesh);
    gas::Formulas start;
    gas::GivenWalls given;
    if (problem == Problem::formulas || inputs.wants_help()) {
        start = {sim, "euler.", "at the start of the problem 'formulas'"};
        walls = given.read_walls(sim, inputs, law, start);
    }

    auto& u = sim.declare_field({.name = "gas",
                                 .components = gas::count,
                                 .component_names = gas::names_on(mesh, "momentum", "energy"),
                                 .ghosts = 2,
                                 .boundaries = walls,
                                 .along = {FieldSpec::scalar, 0, 1, 2}});
    RungeKutta stepper({&u}, inputs.get("euler.order", 2, "of the Runge-Kutta method", between(2, 4)));

    // With what has left through the walls, these never change.
    const std::vector<double>& outflow = u.track_outflow();
    const auto total = [&](int n) { return integral(u, n) + outflow[n]; };
    std::vector<double>& at_start = sim.declare_value("at_start", std::vector<double>());
    sim.after_initialise = [&] { at_start = {total(gas::density), total(gas::energy)}; };
    sim.record("mass", [&] { return total(gas::density); });
    sim.record("energy", [&] { return total(gas::energy); });

    sim.initialise = [&](const Level& level) {
        if (problem == Problem::formulas) return start_from(start, law, u[level], inputs);
        const Metric metric = level.layout.metric();
        const double time = level.time;
        for_each_cell("start", writes(u[level]), [=] ASHLAR_KERNEL(int i, int j, int k, View<double> v) {
            gas::store(law.conserved(solution(metric.cartesian_position(i, j, k), time)), v, {i, j, k});
        });
    };

    sim.stable_step = [&](const Level& level) {
        return 1 / with_metric(level.layout, [&]<class AnyMetric>(const AnyMetric& metric) {
                   return reduce_max("crossing rate", reads(u[level]), CrossingRate<AnyMetric>{law, metric});
               });
    };

    const auto rates = [&](const Stage& stage) {
        Field<double> w(stage.level.layout, {.name = "primitive", .components = gas::count, .ghosts = 2}, Unwritten{});
        const double rate = with_metric(stage.level.layout, [&]<class AnyMetric>(const AnyMetric& metric) {
            return reduce_max("primitive", with_ghosts(w), writes(w), reads(stage.values(u)),
                              ToPrimitive<AnyMetric>{law, metric});
        });
        // Waves can speed up within a step, as when a membrane bursts.
        if (!(rate * stage.level.dt() <= 1)) {
            given.require_positive(inputs, mesh, stage.time);  // no shorter step would mend that
            throw StepRejected("a wave would cross more than a cell");
        }
        apply_fluxes("hllc", u, stage, reads(w, Reach{2}), gas::Hllc{law});
        if (is_curved) add_geometric_source(stage.rate(u), w);
    };
    bool is_first_step = true;
    sim.advance = [&](const Level& level) {
        if (is_first_step) given.require_positive(inputs, mesh, level.time);
        is_first_step = false;
        stepper.step(level, rates);
    };

    sim.run();

    const double time = sim.summary().time;
    sim.report("mass_drift", std::abs(total(gas::density) / at_start[0] - 1));
    sim.report("energy_drift", std::abs(total(gas::energy) / at_start[1] - 1));
    if (problem == Problem::sedov) {
        const double radius = measure_shock_radius(u, law);
        sim.report("shock_radius", radius);
        sim.report("radius_error", std::abs(radius / gas::Sedov::shock_radius(time) - 1));
    } else if (problem != Problem::formulas) {
        sim.report("l1_error",
                   integral("error", u, [=] ASHLAR_KERNEL(int i, int j, int k, Point at, View<const double> v) {
                       return std::abs(v(i, j, k, gas::density) - solution(at, time)[gas::density]);
                   }));
    }
    return sim.summary();
}

int main(int argc, char** argv) { return ashlar::run(argc, argv, euler); }
