// Incompressible flow of unit density, by projection. All levels take the same steps. Advection is explicit
// (Adams-Bashforth), viscosity implicit (Crank-Nicolson), and both are of second order.

#include <algorithm>

#include <ashlar/ashlar.hpp>

using namespace ashlar;

// The vortices of Taylor and Green in the periodic unit square, which keep their shape as they decay.
struct TaylorGreen {
    double viscosity;

    ASHLAR_INLINE double velocity(Point at, double time, int axis) const {
        const double x = 2 * pi * at.x;
        const double y = 2 * pi * at.y;
        const double shape = axis == 0 ? std::sin(x) * std::cos(y) : axis == 1 ? -std::cos(x) * std::sin(y) : 0;
        return shape * std::exp(-8 * square(pi) * viscosity * time);
    }
    ASHLAR_INLINE static double pressure(Point at) { return (std::cos(4 * pi * at.x) + std::cos(4 * pi * at.y)) / 4; }
};

class Flow {
public:
    Flow(Simulation& sim, int dimensions, double viscosity, const Boundaries& walls)
        : velocity(sim.declare_field({.name = "velocity",
                                      .components = dimensions,
                                      .ghosts = 2,
                                      .boundaries = walls,
                                      .interpolation = Interpolation::quadratic})),
          pressure(sim.declare_field(
              {.name = "pressure", .centring = Centring::node(), .boundaries = neumann(), .evolves = false})),
          advection_(sim.declare_field({.name = "advection", .components = dimensions, .plotted = false})),
          potential_(
              sim.declare_field({.name = "potential", .boundaries = neumann(), .evolves = false, .plotted = false})),
          last_dt_(sim.declare_value("last_dt", 0.0)),
          viscosity_(viscosity) {}

    // The velocity through each face is the mean of the cells beside it, made free of divergence.
    void advect(const std::vector<Level>& levels) {
        const int dimensions = velocity.spec().components;
        std::vector<Field<double>> through;
        for (int axis = 0; axis < dimensions; ++axis)
            for (const Level& level : levels)
                for_each_cell("to faces",
                              writes(through.emplace_back(
                                  level.layout, FieldSpec{.name = "through", .centring = Centring::face(axis)})),
                              reads(velocity.old(level), Reach{1}),
                              [=] ASHLAR_KERNEL(int i, int j, int k, View<double> face, View<const double> u) {
                                  face(i, j, k) = (u(Index(i, j, k) - Index::unit(axis), axis) + u(i, j, k, axis)) / 2;
                              });
        project_faces(through, potential_, 1.0, {.tolerance = 1e-6});

        // Third-order upwind values on the faces, in the advective form, which is as good on either side of a level's
        // edge.
        for (const Level& level : levels) {
            fill(advection_[level], 0);
            for (int axis = 0; axis < dimensions; ++axis) {
                const double inverse = level.geometry.inverse_spacing()[axis];
                for_each_cell(
                    "advect", updates(advection_[level]), reads(velocity.old(level), Reach{2}),
                    reads(through[axis * levels.size() + level]),
                    [=] ASHLAR_KERNEL(int i, int j, int k, View<double> rate, View<const double> u,
                                      View<const double> speed) {
                        const Index cell(i, j, k);
                        const Index step = Index::unit(axis);
                        for (int n = 0; n < u.components; ++n) {
                            const auto excess = [&](Index face) {
                                const double rising = 5 * u(face - step, n) + 2 * u(face, n) - u(face - 2 * step, n);
                                const double falling = 5 * u(face, n) + 2 * u(face - step, n) - u(face + step, n);
                                return speed(face) * (choose(speed(face) > 0, rising, falling) / 6 - u(cell, n));
                            };
                            rate(cell, n) += inverse * (excess(cell) - excess(cell + step));
                        }
                    });
            }
        }
    }

    void advance(const std::vector<Level>& levels) {
        const double dt = levels[0].dt();
        const double lead = last_dt_ > 0 ? dt / (2 * last_dt_) : 0;  // of the advection, to the middle of the step
        last_dt_ = dt;
        advect(levels);

        std::vector<Field<double>> rhs;
        std::vector<Field<double>> push;
        for (const Level& level : levels) {
            copy(velocity.old(level), velocity[level]);
            rhs.emplace_back(level.layout, advection_.spec());
            push.emplace_back(level.layout, advection_.spec());
        }
        ashlar::apply(Viscous{.b = dt / 2, .eta = viscosity_}, velocity, rhs);
        nodal_gradient(pressure, push);
        for (const Level& level : levels)
            for_each_cell(
                "explicit part", updates(rhs[level]), reads(velocity[level]), reads(advection_[level]),
                reads(advection_.old(level)), reads(push[level]),
                [=] ASHLAR_KERNEL(int i, int j, int k, View<double> f, View<const double> u, View<const double> now,
                                  View<const double> before, View<const double> gradient) {
                    const Index at(i, j, k);
                    for (int n = 0; n < u.components; ++n)
                        f(at, n) = 2 * u(at, n) - f(at, n) +
                                   dt * (now(at, n) + lead * (now(at, n) - before(at, n)) - gradient(at, n));
                });
        solve(Viscous{.b = dt / 2, .eta = viscosity_}, velocity, rhs, {.tolerance = 1e-8});

        // With the old pressure's push put back, the projection finds the whole new pressure.
        for (const Level& level : levels)
            for_each_cell("put back", updates(velocity[level]), reads(push[level]),
                          [=] ASHLAR_KERNEL(int i, int j, int k, View<double> u, View<const double> gradient) {
                              for (int n = 0; n < u.components; ++n) u(i, j, k, n) += dt * gradient(i, j, k, n);
                          });
        project_cells(velocity, pressure, dt, {.tolerance = 1e-6});
    }

    AmrField<double>& velocity;
    AmrField<double>& pressure;

private:
    AmrField<double>& advection_;
    AmrField<double>& potential_;
    double& last_dt_;
    double viscosity_;
};

// Of u on the vertical centre line: the lowest point of a parabola through the three lowest of the finest cells.
double least_on_centre_line(const AmrField<double>& velocity) {
    const Geometry& finest = velocity.hierarchy().levels().back().geometry;
    const Point middle{(finest.lo().x + finest.hi().x) / 2, 0, (finest.lo().z + finest.hi().z) / 2};
    const int count = finest.domain().extent().y;
    std::vector<double> u(count);
    for (int j = 0; j < count; ++j)
        u[j] = probe(velocity, {middle.x, finest.coordinate(1, finest.domain().lo.y + j), middle.z});
    const auto least = std::min_element(u.begin() + 1, u.end() - 1);
    const double bend = least[1] - 2 * least[0] + least[-1];
    return bend > 0 ? least[0] - square(least[1] - least[-1]) / (8 * bend) : least[0];
}

void cavity(const Runtime& runtime, Inputs& inputs) {
    const bool has_lid = inputs.choose("cavity.problem", {"lid", "taylor_green"}, "what drives the flow") == "lid";
    Simulation sim(
        runtime, inputs,
        {.mesh = {.cells = {64, 64}, .periodic = std::vector(3, !has_lid)}, .time = {.cfl = 0.5, .subcycle = false}});
    sim.hierarchy().coarsest_geometry().require_uniform("cavity");
    const Geometry& mesh = sim.hierarchy().coarsest_geometry();
    if (mesh.dimensions() == 1 || mesh.domain().extent().y < 3)
        inputs.refuse("mesh.cells", "give two or three numbers, of at least 3");
    const TaylorGreen exact{1 / inputs.get("cavity.reynolds", 1000.0, "Reynolds number", above(0))};
    Flow flow(sim, mesh.dimensions(), exact.viscosity, Boundaries(dirichlet()).on(Side::high(1), 0, dirichlet(1)));

    sim.initialise = [&](const Level& level) {
        if (has_lid) return;
        const Geometry geometry = level.geometry;
        for_each_cell("vortices", writes(flow.velocity[level]), [=] ASHLAR_KERNEL(int i, int j, int k, View<double> u) {
            for (int n = 0; n < u.components; ++n) u(i, j, k, n) = exact.velocity(geometry.position(i, j, k), 0, n);
        });
        for_each_cell("pressure", writes(flow.pressure[level]), [=] ASHLAR_KERNEL(int i, int j, int k, View<double> p) {
            p(i, j, k) = TaylorGreen::pressure(geometry.position(i, j, k, Centring::node()));
        });
    };
    // Nothing moves faster than the lid, or than the vortices at first.
    sim.stable_step = [&](const Level& level) {
        return 1 / greater(level.geometry.inverse_spacing().x, level.geometry.inverse_spacing().y);
    };
    sim.advance_all = [&](const std::vector<Level>& levels) { flow.advance(levels); };
    sim.record("kinetic_energy", [&] {
        return integral("energy", flow.velocity, [] ASHLAR_KERNEL(int i, int j, int k, Point, View<const double> u) {
            double energy = 0;
            for (int n = 0; n < u.components; ++n) energy += square(u(i, j, k, n)) / 2;
            return energy;
        });
    });

    sim.run();

    const double time = sim.summary().time;
    if (has_lid) return sim.report("u_min", least_on_centre_line(flow.velocity));
    sim.report("l1_error",
               integral("error", flow.velocity, [=] ASHLAR_KERNEL(int i, int j, int k, Point at, View<const double> u) {
                   return std::abs(u(i, j, k, 0) - exact.velocity(at, time, 0)) +
                          std::abs(u(i, j, k, 1) - exact.velocity(at, time, 1));
               }));
}

int main(int argc, char** argv) { return ashlar::run(argc, argv, cavity); }
