// A blob of dye is wound up by a vortex, which then turns round and unwinds it: at t = 2 it should be as it began.

#include <ashlar/ashlar.hpp>

#include "tracers.hpp"

using namespace ashlar;

// The flow has the stream function psi = sin^2(pi x) sin^2(pi y) cos(pi t / 2) / pi, and may drift along z.
struct Flow {
    AxisTable::Lookup sin2_x, sin2_y;  // at the nodes
    Point strength;

    // The velocity through the low face of a cell. As a difference of psi it has no divergence on any level.
    ASHLAR_INLINE double through(Index cell, int axis) const {
        if (axis == 0) return -strength.x * sin2_x(cell.x) * (sin2_y(cell.y + 1) - sin2_y(cell.y));
        if (axis == 1) return strength.y * sin2_y(cell.y) * (sin2_x(cell.x + 1) - sin2_x(cell.x));
        return strength.z;
    }
};

struct Tables {
    AxisTable x, y;

    Tables(const Runtime& runtime, const Geometry& geometry)
        : x(runtime, geometry, 0, Centring::node(), 2, sin2), y(runtime, geometry, 1, Centring::node(), 2, sin2) {}

    static double sin2(double at) { return square(std::sin(pi * at)); }
};

// The flux of a one-step upwind scheme: the velocity, times the dye that it brings to the face in half a step.
struct UpwindFlux {
    Flow flow;
    Point dt_over_dx;

    // The slope of the upwind cell: third order where the dye is smooth, and limited where it is not.
    ASHLAR_INLINE static double slope(double behind, double ahead, double courant) {
        const double smooth = 0.5 * (ahead + behind) + (1 - 2 * courant) * (1.0 / 6) * (ahead - behind);
        const double most = greater(0.0, 2 * lesser(behind, ahead));
        const double least = lesser(0.0, 2 * greater(behind, ahead));
        return lesser(most, greater(least, smooth));
    }

    ASHLAR_INLINE double operator()(int i, int j, int k, int axis, View<const double> phi) const {
        const Index above(i, j, k);
        const Index step = Index::unit(axis);
        const Index below = above - step;
        const double velocity = flow.through(above, axis);
        // Reads both candidates and then chooses, which a CPU can do for eight faces at once.
        const auto upwind = [&](Index if_rising, Index if_falling) {
            return choose(velocity > 0, phi(below + if_rising), phi(above + if_falling));
        };
        const double centre = upwind(0, 0);

        // What the flow along another axis brings to the upwind cell during the step.
        const auto sideways = [&](int other) {
            const Index side = Index::unit(other);
            const double across = 0.5 * (flow.through(below, other) + flow.through(above + side, other));
            const double arriving = choose(across > 0, upwind(-side, -side), upwind(side, side));
            return std::abs(across) * dt_over_dx[other] * (arriving - centre);
        };

        const double courant = std::abs(velocity) * dt_over_dx[axis];
        const double along = slope(centre - upwind(-step, step), upwind(step, -step) - centre, courant);
        return velocity *
               (centre + 0.5 * ((1 - courant) * along + sideways((axis + 1) % 3) + sideways((axis + 2) % 3)));
    }
};

void drop_blob(Field<double>& field) {
    const Geometry geometry = field.geometry();
    for_each_cell("blob", writes(field), [=] ASHLAR_KERNEL(int i, int j, int k, View<double> dye) {
        const Point p = geometry.position(i, j, k);
        dye(i, j, k) = 1 + std::exp(-(square(p.x - 0.5) + square(p.y - 0.75)) / 0.01);
    });
}

Summary vortex(const Runtime& runtime, Inputs& inputs) {
    Simulation sim(runtime, inputs,
                   {.mesh = {.cells = {64, 64, 8}, .hi = {1, 1, 0.125}, .periodic = {true, true, true}},
                    .amr = {.max_level = 2},
                    .time = {.stop = 2, .cfl = 0.98}});
    sim.hierarchy().coarsest_geometry().require_uniform("vortex");
    const auto thresholds = inputs.get_list<double>("vortex.thresholds", {1.01, 1.1},
                                                    "refine where phi is above this, per level; the last repeats", {1});
    const double drift = inputs.get("vortex.z_velocity", 0.0, "velocity along z");
    std::optional<Tracers> tracers;
    if (inputs.get("vortex.tracers", false, "1: particles ride on the dye")) tracers.emplace(sim, drift);
    auto& phi = sim.declare_field({.name = "phi", .ghosts = 2, .boundaries = neumann()});

    const auto tag_dye = [&](const Level& level, const Field<double>& field, Tags& tags) {
        const double threshold = thresholds[lesser<std::size_t>(level, thresholds.size() - 1)];
        tag_where("tag dye", tags, reads(field),
                  [=] ASHLAR_KERNEL(int i, int j, int k, View<const double> dye) { return dye(i, j, k) > threshold; });
    };
    sim.initialise = [&](const Level& level) { drop_blob(phi[level]); };
    sim.tag = [&](const Level& level, Tags& tags) { tag_dye(level, phi[level], tags); };

    // The Courant numbers of the axes must sum to less than 1. The flow comes to rest at t = 1, so allow for how it
    // may speed up within the step: solve (rate + growth dt) dt = 1.
    sim.stable_step = [&](const Level& level) {
        const Point inverse = level.geometry.inverse_spacing();
        const double peak = 1.3 * greater(inverse.x, inverse.y);  // of |u| + |v|, per cell
        const double rate = peak * std::abs(std::cos(pi * level.time / 2)) + std::abs(drift) * inverse.z;
        return 2 / (rate + std::sqrt(square(rate) + 2 * pi * peak));
    };

    std::map<int, Tables> tables;  // of each level, from its first step on
    sim.advance = [&](const Level& level) {
        const Tables& sin2 = tables.try_emplace(level, runtime, level.geometry).first->second;
        const Point inverse = level.geometry.inverse_spacing();
        const double dt = level.dt();
        const double swirl = std::cos(pi * (level.old_time + dt / 2) / 2) / pi;
        const Flow flow{sin2.x.lookup(), sin2.y.lookup(), {swirl * inverse.y, swirl * inverse.x, drift}};
        apply_fluxes("advect", phi, level, reads(phi.old(level), Reach{2}),
                     UpwindFlux{flow, {dt * inverse.x, dt * inverse.y, dt * inverse.z}});
        if (tracers) tracers->advance(level);
    };

    sim.run();

    // The initial state is made again for the comparison, because a restarted run has never had it.
    Hierarchy start(runtime, phi[0].geometry(), sim.hierarchy().settings());
    AmrField<double> blob(start, phi.spec());
    start.build([&](const Level& level) { drop_blob(blob[level]); },
                [&](const Level& level, Tags& tags) { tag_dye(level, blob[level], tags); });
    Field<double> initial(phi[0].layout(), {.name = "initial"});  // balancing the tracers may have changed the boxes
    copy(blob[0], initial);

    const double error =
        reduce_sum("error", reads(phi[0]), reads(initial),
                   [] ASHLAR_KERNEL(int i, int j, int k, View<const double> now, View<const double> then) {
                       return std::abs(now(i, j, k) - then(i, j, k));
                   });
    sim.report("l1_error", error / double(initial.layout().cell_count()));
    sim.report("drift", std::abs(sum(phi[0]) / sum(initial) - 1));
    if (tracers) sim.report("tracer_error", tracers->error());
    return sim.summary();
}

int main(int argc, char** argv) { return ashlar::run(argc, argv, vortex); }
