// Incompressible flow past a cylinder in a channel: the benchmark of Schäfer and Turek (1996), in its units. All levels
// take the same steps, of second order. Viscosity is implicit, by backward differences, which damp the smallest cut
// cells as they should. Advection is extrapolated from the two steps before.

#include <ashlar/ashlar.hpp>

using namespace ashlar;

constexpr double channel_height = 0.41;
constexpr double diameter = 0.1;
constexpr double viscosity = 0.001;

ASHLAR_INLINE double inflow(double mean_speed, double y) {
    return 6 * mean_speed * y * (channel_height - y) / square(channel_height);
}

Boundaries channel_walls(double mean_speed) {
    const Boundary parabola =
        wall_condition([=] ASHLAR_KERNEL(Wall wall) { return dirichlet(inflow(mean_speed, wall.position.y)); });
    return Boundaries(dirichlet()).on(Side::low(0), 0, parabola).on(Side::high(0), neumann()).on_body(dirichlet());
}

class Flow {
public:
    Flow(Simulation& sim, double mean_speed)
        : velocity(sim.declare_field({.name = "velocity",
                                      .components = 2,
                                      .ghosts = 2,
                                      .boundaries = channel_walls(mean_speed),
                                      .interpolation = Interpolation::quadratic})),
          pressure(sim.declare_field({.name = "pressure",
                                      .centring = Centring::node(),
                                      .boundaries = Boundaries(neumann()).on(Side::high(0), dirichlet()),
                                      .evolves = false})),
          advection_(sim.declare_field({.name = "advection", .components = 2, .plotted = false})),
          change_(sim.declare_field({.name = "change", .components = 2, .plotted = false})),
          traction_(sim.declare_field(
              {.name = "traction", .components = 2, .evolves = false, .plotted = false, .saved = false})),
          last_dt_(sim.declare_value("last_dt", 0.0)) {}

    // Upwind differences of third order. They reach into the body, where the library continues the flow.
    void advect(const Level& level) {
        const Field<double> centred = values_at_centres(velocity.old(level), 2);
        const CutCells cuts = level.layout.cut_cells();
        const Point inverse = level.geometry.inverse_spacing();
        for_each_cell(
            "advect", writes(advection_[level]), reads(velocity.old(level)), reads(centred, Reach{2}),
            [=] ASHLAR_KERNEL(int i, int j, int k, View<double> rate, View<const double> speed, View<const double> u) {
                const Index cell(i, j, k);
                const double fraction = cuts.fraction(cell);
                for (int n = 0; n < 2; ++n) {
                    const auto along = [&](int axis) {
                        const Index back = (speed(cell, axis) > 0 ? -1 : 1) * Index::unit(axis);
                        const double central = (u(cell - back, n) - u(cell + back, n)) / 2;
                        const double bias =
                            (3 * (u(cell, n) - u(cell + back, n)) + u(cell + 2 * back, n) - u(cell - back, n)) / 6;
                        return std::abs(speed(cell, axis)) * inverse[axis] * (fraction < 1 ? central : central + bias);
                    };
                    rate(cell, n) = fraction > 0 ? -along(0) - along(1) : 0;
                }
            });
    }

    void advance(const std::vector<Level>& levels) {
        const double dt = levels[0].dt();
        const double growth = last_dt_ > 0 ? dt / last_dt_ : 0;
        const double span = dt * (1 + growth) / (1 + 2 * growth);  // for which the new rates count
        const double inertia = square(growth) / (1 + 2 * growth);
        last_dt_ = dt;

        std::vector<Field<double>> rhs;
        std::vector<Field<double>> push;
        for (const Level& level : levels) {
            rhs.emplace_back(level.layout, change_.spec());
            push.emplace_back(level.layout, change_.spec());
        }
        nodal_gradient(pressure, push);
        for (const Level& level : levels) {
            advect(level);
            Field<double>& f = rhs[level];
            linear_combination(f, 1 + growth, advection_[level], -growth, advection_.old(level));
            linear_combination(f, span, f, -span, push[level]);
            axpy(f, inertia, change_.old(level));
            axpy(f, 1, velocity.old(level));
            linear_combination(velocity[level], 1, velocity.old(level), growth, change_.old(level));
        }
        solve(Viscous{.b = span, .eta = viscosity}, velocity, rhs, {.tolerance = 1e-6});

        // With the old pressure's push put back, the projection finds the whole new pressure.
        for (const Level& level : levels) axpy(velocity[level], span, push[level]);
        project_cells(velocity, pressure, span, {.tolerance = 1e-5});
        for (const Level& level : levels)
            linear_combination(change_[level], 1, velocity[level], -1, velocity.old(level));
    }

    // On all bodies.
    Point force() {
        wall_fluxes(Viscous{.eta = viscosity}, velocity, traction_);
        const std::vector<double> along_x = wall_integral(traction_, 0);
        const std::vector<double> along_y = wall_integral(traction_, 1);
        Point total;
        for (std::size_t body = 0; const Point push : pressure_forces(pressure)) {
            total = total + push + Point{along_x[body], along_y[body]};
            ++body;
        }
        return total;
    }

    AmrField<double>& velocity;
    AmrField<double>& pressure;

private:
    AmrField<double>& advection_;
    AmrField<double>& change_;  // of the velocity, in the latest step
    AmrField<double>& traction_;
    double& last_dt_;
};

void cylinder(const Runtime& runtime, Inputs& inputs) {
    const double speed =
        viscosity / diameter * inputs.get("cylinder.reynolds", 20.0, "Reynolds number", between(1, 1000));
    Simulation sim(runtime, inputs,
                   {.mesh = {.cells = {176, 32}, .hi = {2.2, channel_height}},
                    .tag = {{"velocity_1.gradient", {0.04 * speed, 0.08 * speed}}},
                    .time = {.stop = 8, .cfl = 0.7, .subcycle = false}});
    const Geometry& mesh = sim.hierarchy().coarsest_geometry();
    mesh.require_uniform("cylinder");
    if (mesh.dimensions() != 2) inputs.refuse("mesh.cells", "give two numbers");
    sim.allow_bodies(Body::sphere({0.2, 0.2, 0}, diameter / 2));
    Flow flow(sim, speed);

    sim.initialise = [&](const Level& level) {
        const Geometry geometry = level.geometry;
        for_each_cell("start", updates(flow.velocity[level]), [=] ASHLAR_KERNEL(int i, int j, int k, View<double> u) {
            u(i, j, k, 0) = inflow(speed, geometry.position(i, j, k).y);
        });
    };
    // The first projection turns the flow around the body. Its potential is no pressure.
    sim.after_initialise = [&] {
        project_cells(flow.velocity, flow.pressure);
        for (const Level& level : sim.hierarchy().levels()) fill(flow.pressure[level], 0);
    };
    // Cut cells ask for no shorter step than whole ones do.
    sim.stable_step = [&](const Level& level) {
        const Point inverse = level.geometry.inverse_spacing();
        return 1 / reduce_max("crossing rate", reads(flow.velocity[level]),
                              [=] ASHLAR_KERNEL(int i, int j, int k, View<const double> u) {
                                  return greater(std::abs(u(i, j, k, 0)), speed) * inverse.x +
                                         std::abs(u(i, j, k, 1)) * inverse.y;
                              });
    };
    sim.advance_all = [&](const std::vector<Level>& levels) { flow.advance(levels); };

    const auto coefficients = [&] { return 2 / (square(speed) * diameter) * flow.force(); };
    Point latest;  // the columns of a row are measured in order
    sim.record("drag", [&] {
        latest = coefficients();
        return latest.x;
    });
    sim.record("lift", [&] { return latest.y; });

    // The times at which the wake swings upwards, having swung well down.
    std::vector<double>& swings = sim.declare_value("swings", std::vector<double>());
    double& was_down = sim.declare_value("was_down", 0.0);
    sim.after_step = [&] {
        const double across = probe(flow.velocity, {0.4, 0.2}, 1);
        if (across < -0.1 * speed) was_down = 1;
        if (!(across > 0) || was_down == 0) return;
        swings.push_back(sim.hierarchy()[0].time);
        was_down = 0;
    };

    sim.run();

    const Point last = coefficients();
    sim.report("drag", last.x);
    sim.report("lift", last.y);
    if (!inputs.is_set("body.formula") && !inputs.is_set("body.stl"))
        sim.report("pressure_drop", probe(flow.pressure, {0.15, 0.2}) - probe(flow.pressure, {0.25, 0.2}));
    constexpr int periods = 4;
    if (swings.size() > periods + 1)
        sim.report("strouhal", diameter / speed * periods / (swings.back() - swings.end()[-1 - periods]));
}

int main(int argc, char** argv) { return ashlar::run(argc, argv, cylinder); }
