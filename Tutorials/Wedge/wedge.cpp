// A supersonic stream meets a wedge, or on an r-z mesh a cone. The scheme is that of Euler, with one more kernel for
// the body's wall.

#include "../Euler/gas.hpp"

using namespace ashlar;
using gas::State;

constexpr double degree = pi / 180;

// The stream has unit density and speed. It runs along x, or along the axis of an r-z mesh.
struct Tunnel {
    Point apex;
    Point ahead;
    Point aside;

    static Tunnel of(const Geometry& mesh) {
        if (mesh.coordinates() == Coordinates::cartesian) return {{0.125, 0, 0.5}, {1, 0, 0}, {0, 1, 0}};
        return {{0, 0.125, 0}, {0, 1, 0}, {1, 0, 0}};
    }
    [[nodiscard]] Point direction(double angle) const { return std::cos(angle) * ahead + std::sin(angle) * aside; }
    ASHLAR_INLINE double distance_to(Point at) const {
        return std::sqrt(square(at.x - apex.x) + square(at.y - apex.y));
    }
};

// Between these distances from the apex, the flow is measured.
constexpr double near_apex = 0.2;
constexpr double far_from_apex = 0.6;

double measure_wall_pressure(const AmrField<double>& u, gas::Law law, Tunnel tunnel) {
    const auto over_wall = [&](bool of_pressure) {
        return wall_integral("wall pressure", u, [=] ASHLAR_KERNEL(BodyWall wall, View<const double> v) {
            const double distance = tunnel.distance_to(wall.position);
            if (distance < near_apex || distance > far_from_apex) return 0.0;
            return of_pressure ? law.primitive(gas::load(v, wall.cell))[gas::pressure] : 1.0;
        })[0];
    };
    return over_wall(true) / over_wall(false);
}

// The slope of the best line through the places where the density is steepest, on arcs around the apex.
double measure_shock_angle(const AmrField<double>& u, Tunnel tunnel, double wedge_angle) {
    constexpr int arcs = 9;
    constexpr int samples = 600;
    Point trend;
    for (int arc = 0; arc < arcs; ++arc) {
        const double radius = near_apex + (far_from_apex - near_apex) * arc / (arcs - 1);
        const auto angle_of = [&](double sample) { return wedge_angle + (pi / 2 - wedge_angle) * sample / samples; };
        const auto density = [&](int sample) {
            return probe(u, tunnel.apex + radius * tunnel.direction(angle_of(sample)));
        };
        double weights = 0;
        double moment = 0;
        double before = density(1);
        for (int sample = 2; sample <= samples; ++sample) {
            const double here = density(sample);
            const double weight = square(square(greater(before - here, 0.0)));
            weights += weight;
            moment += weight * (sample - 0.5);
            before = here;
        }
        const double angle = angle_of(moment / weights);
        trend = trend + (arc - (arcs - 1) / 2.0) * radius * Point{std::cos(angle), std::sin(angle)};
    }
    return std::atan2(trend.y, trend.x);
}

// Around the axis of an r-z mesh, the pressure pushes outwards. That balances its flux, so small cells must share both:
// a source that is in the rate before the fluxes is redistributed with them.
void set_hoop_force(Field<double>& rate, const Field<double>& primitive) {
    const Metric metric = rate.layout().metric();
    const CutCells cuts = rate.layout().cut_cells();
    fill(rate, 0);
    for_each_cell("hoop force", updates(rate), reads(primitive),
                  [=] ASHLAR_KERNEL(int i, int j, int k, View<double> to, View<const double> w) {
                      if (cuts.is_covered({i, j, k})) return;
                      to(i, j, k, gas::along_x) =
                          metric.geometric_source({i, j, k}, 0.0, {}, w(i, j, k, gas::pressure)).x;
                  });
}

void wedge(const Runtime& runtime, Inputs& inputs) {
    const double mach = inputs.get("wedge.mach", 2.5, "of the stream", above(1));
    const double angle = degree * inputs.get("wedge.angle", 15.0, "to the stream, in degrees", between(0.1, 80));
    const gas::Law law{inputs.get("wedge.gamma", 1.4, "ratio of specific heats", above(1))};
    Simulation sim(runtime, inputs,
                   {.mesh = {.cells = {64, 64}},
                    .tag = {{"density.gradient", {lesser(angle * mach / 50, 0.05)}}},
                    .time = {.stop = 3, .cfl = 0.8, .max_retries = 8}});
    const Geometry& mesh = sim.hierarchy().coarsest_geometry();
    const bool is_cone = mesh.coordinates() != Coordinates::cartesian;
    const Tunnel tunnel = Tunnel::of(mesh);
    sim.allow_bodies(is_cone ? Body::cone(tunnel.apex, tunnel.ahead, angle)
                             : Body::half_space(tunnel.apex, tunnel.direction(angle + pi / 2)));

    // The gas comes in at one side, slips along the side that has the apex, and leaves through the others.
    const double pressure = 1 / (law.gamma * square(mach));
    const State stream = law.conserved({1, tunnel.ahead.x, tunnel.ahead.y, 0, pressure});
    Boundaries walls(Boundary::extrapolated());
    for (int n = 0; n < gas::count; ++n) walls.on(Side::low(is_cone ? 1 : 0), n, Boundary::fixed(stream[n]));
    if (!is_cone) walls.on(Side::low(1), neumann()).on(Side::low(1), gas::along_y, dirichlet());
    auto& u = sim.declare_field({.name = "gas",
                                 .components = gas::count,
                                 .component_names = gas::names_on(mesh, "momentum", "energy"),
                                 .ghosts = 2,
                                 .boundaries = walls,
                                 .along = {FieldSpec::scalar, 0, 1, 2}});
    RungeKutta stepper({&u}, 2);

    // With what has come and gone through the sides, it never changes.
    const std::vector<double>& outflow = u.track_outflow();
    const auto mass = [&] { return integral(u, gas::density) + outflow[gas::density]; };
    double& first_mass = sim.declare_value("first_mass", 0.0);
    sim.after_initialise = [&] { first_mass = mass(); };
    sim.record("mass", mass);

    sim.initialise = [&](const Level& level) {
        for (int n = 0; n < gas::count; ++n) fill(u[level].subfield(n), stream[n]);
    };
    // Cut cells ask for no shorter step than whole ones do.
    sim.stable_step = [&](const Level& level) {
        const Point inverse_widths = level.layout.host_metric().inverse_widths(level.geometry.domain().lo);
        return 1 / reduce_max("crossing rate", reads(u[level]),
                              [=] ASHLAR_KERNEL(int i, int j, int k, View<const double> v) {
                                  return law.crossing_rate(law.primitive(gas::load(v, {i, j, k})), inverse_widths);
                              });
    };
    const auto rates = [&](const Stage& stage) {
        Field<double> w(stage.level.layout, {.name = "primitive", .components = gas::count, .ghosts = 2}, Unwritten{});
        const Point inverse_widths = stage.level.layout.host_metric().inverse_widths(stage.level.geometry.domain().lo);
        const double rate =
            reduce_max("primitive", with_ghosts(w), writes(w), reads(stage.values(u)),
                       [=] ASHLAR_KERNEL(int i, int j, int k, View<double> to, View<const double> from) {
                           const State state = law.primitive(gas::load(from, {i, j, k}));
                           gas::store(state, to, {i, j, k});
                           return choose(state[gas::density] > 0, law.crossing_rate(state, inverse_widths), HUGE_VAL);
                       });
        if (!(rate * stage.level.dt() <= 1)) throw StepRejected("a wave would cross more than a cell");
        if (is_cone) set_hoop_force(stage.rate(u), w);
        apply_cut_fluxes("hllc", u, stage, reads(w, Reach{2}), gas::Hllc{law}, gas::SlipWall{law});
    };
    sim.advance = [&](const Level& level) { stepper.step(level, rates); };

    sim.run();

    sim.report("mass_drift", std::abs(mass() / first_mass - 1));
    for (const char* key : {"body.formula", "body.stl", "mesh.lo", "mesh.hi"})
        if (inputs.is_set(key)) return;  // the other figures are those of the usual wedge
    sim.report("shock_angle", measure_shock_angle(u, tunnel, angle) / degree);
    sim.report("pressure_ratio", measure_wall_pressure(u, law, tunnel) / pressure);
}

int main(int argc, char** argv) { return ashlar::run(argc, argv, wedge); }
