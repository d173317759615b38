#include "Euler/gas.hpp"
#include "curved/meshes.hpp"

namespace ashlar::test {
namespace {

using gas::State;

// What the momentum along phi is multiplied by: 1, or the distance from the axis, which makes it an angular momentum.
struct Lever {
    Metric metric;
    bool is_used;

    ASHLAR_INLINE double operator()(Index point, Centring centring = {}) const {
        return is_used ? metric.scale_factor(2, point, centring) : 1;
    }
};

struct LeveredFlux {
    gas::Hllc flux;
    Lever lever;

    ASHLAR_INLINE State operator()(int i, int j, int k, int axis, View<const double> w) const {
        State found = flux(i, j, k, axis, w);
        found[gas::along_z] *= lever({i, j, k}, Centring::face(axis));
        return found;
    }
};

struct Forces {
    double downwards = 0;  // along the second axis
    double central = 0;    // times the square of the radius
    bool keeps_angular_momentum = false;
};

// A gas on two levels, between walls that continue it, except that those across the first axis stop its flow.
class Flow {
public:
    template <class Start>
    Flow(const Geometry& geometry, Forces forces, const Start& start, int max_box = Layout::no_limit)
        : hierarchy(runtime(), geometry, refined_corner(geometry, max_box)),
          u(hierarchy, {.name = "gas",
                        .components = gas::count,
                        .ghosts = 2,
                        .boundaries = Boundaries(Boundary::extrapolated_linearly())
                                          .on(Side::low(0), gas::along_x, dirichlet())
                                          .on(Side::high(0), gas::along_x, dirichlet()),
                        .along = {FieldSpec::scalar, 0, 1, forces.keeps_angular_momentum ? FieldSpec::scalar : 2}}),
          outflow(u.track_outflow()),
          forces_(forces) {
        hierarchy.build([&](const Level& level) {
            const Lever lever{level.layout.host_metric(), forces.keeps_angular_momentum};
            set_values(u[level], [&](const Stored& at) {
                const double value = law.conserved(start(level.geometry.host_position(at.point)))[at.component];
                return at.component == gas::along_z ? value * lever(at.point) : value;
            });
        });
    }

    void set_rates(const Stage& stage) {
        const Metric metric = stage.level.layout.metric();
        const gas::Law own = law;
        const Lever lever{metric, forces_.keeps_angular_momentum};
        const Forces forces = forces_;
        Field<double> w(stage.level.layout, {.name = "primitive", .components = gas::count, .ghosts = 2}, Unwritten{});
        for_each_cell("primitive", with_ghosts(w), writes(w), reads(stage.values(u)),
                      [=] ASHLAR_KERNEL(int i, int j, int k, View<double> to, View<const double> from) {
                          State state = gas::load(from, {i, j, k});
                          state[gas::along_z] /= lever({i, j, k});
                          gas::store(own.primitive(state), to, {i, j, k});
                      });
        apply_fluxes("hllc", u, stage, reads(w, Reach{2}), LeveredFlux{{law}, lever});
        for_each_cell("sources", updates(stage.rate(u)), reads(w),
                      [=] ASHLAR_KERNEL(int i, int j, int k, View<double> rate, View<const double> from) {
                          const State s = gas::load(from, {i, j, k});
                          const Point velocity{s[gas::along_x], s[gas::along_y], s[gas::along_z]};
                          const Point force = -s[gas::density] * Point{forces.central / square(metric.coordinate(0, i)),
                                                                       forces.downwards, 0};
                          const Point push =
                              force + metric.geometric_source({i, j, k}, s[gas::density], velocity, s[gas::pressure]);
                          rate(i, j, k, gas::along_x) += push.x;
                          rate(i, j, k, gas::along_y) += push.y;
                          if (!lever.is_used) rate(i, j, k, gas::along_z) += push.z;
                          rate(i, j, k, gas::energy) += force.x * velocity.x + force.y * velocity.y;
                      });
    }

    void run(int steps, double dt) {
        RungeKutta stepper({&u}, 2);
        for (int step = 0; step < steps; ++step)
            step_to(hierarchy, hierarchy[0].time + dt,
                    [&](const Level& level) { stepper.step(level, [&](const Stage& stage) { set_rates(stage); }); });
    }

    [[nodiscard]] double total(int component) const { return integral(u, component) + outflow[component]; }
    [[nodiscard]] double largest_momentum() const {
        return std::max({norm_max(u, gas::along_x), norm_max(u, gas::along_y), norm_max(u, gas::along_z)});
    }

    gas::Law law{1.4};
    Hierarchy hierarchy;
    AmrField<double> u;
    const std::vector<double>& outflow;

private:
    Forces forces_;
};

TEST(CurvedFlows, AUniformPressureStaysAtRest) {
    for (const MeshShape& shape : all_shapes()) {
        Flow flow(shape.with(8), {}, [](Point) { return State{1, 0, 0, 0, 1}; });
        flow.run(2, 1e-3);
        EXPECT_LT(flow.largest_momentum(), 1e-14) << shape.name;
    }
}

TEST(CurvedFlows, AHydrostaticAtmosphereStaysAtRestAcrossLevels) {
    const Geometry geometry({.cells = {16, 16}, .coordinates = Coordinates::cylindrical, .grading = {3, 1}});
    Flow flow(geometry, {.downwards = 2}, [](Point at) { return State{1, 0, 0, 0, 3 - 2 * at.y}; });
    flow.run(20, 5e-3);
    EXPECT_LT(flow.largest_momentum(), 1e-13);
}

TEST(CurvedFlows, KeepTheirTotalsWithOneDigestOnAnyLayout) {
    for (const MeshShape& shape : all_shapes()) {
        SCOPED_TRACE(shape.name);
        const auto start = [&](Point at) {
            const Point x = to_space(shape.coordinates, at);
            return State{2 + std::sin(3 * x.x + x.z), 0.2 * at.x, 0, 0.3 * at.x, 2 + std::cos(4 * x.y)};
        };
        Flow whole(shape.with(8), {.keeps_angular_momentum = true}, start);
        Flow parts(shape.with(8), {.keeps_angular_momentum = true}, start, 4);
        const State before{whole.total(0), 0, 0, whole.total(gas::along_z), whole.total(gas::energy)};
        whole.run(2, 1e-3);
        parts.run(2, 1e-3);
        for (const int n : {gas::density, gas::along_z, gas::energy}) EXPECT_NEAR(whole.total(n) / before[n], 1, 1e-14);
        EXPECT_EQ(digest(whole.u), digest(parts.u));
    }
}

double drift_of_keplerian_ring(int cells) {
    const auto ring = [](Point at) {
        return State{1 + 4 * std::exp(-square((at.x - 1.2) / 0.2)), 0, 0, 1 / std::sqrt(at.x), 0.1};
    };
    Flow flow(
        Geometry({.cells = {cells}, .lo = {0.5}, .hi = {2}, .coordinates = Coordinates::cylindrical, .grading = {4}}),
        {.central = 1, .keeps_angular_momentum = true}, ring);
    const double angular_momentum = flow.total(gas::along_z);
    flow.run(8 * cells, 2 * pi / (8 * cells));
    EXPECT_NEAR(flow.total(gas::along_z) / angular_momentum, 1, 1e-13);
    const Gathered density(flow.u[0]);
    double error = 0;
    for_each_cell_of(flow.hierarchy[0], [&](Index cell) {
        error += std::abs(density(cell) - ring(flow.hierarchy[0].geometry.host_position(cell))[gas::density]) / cells;
    });
    return error;
}

TEST(CurvedAccuracy, AKeplerianRingKeepsItsShapeAndAngularMomentumForAnOrbit) {
    const double fine = drift_of_keplerian_ring(128);
    EXPECT_LT(fine, 2e-4);
    EXPECT_GT(drift_of_keplerian_ring(64) / fine, 3);
}

}  // namespace
}  // namespace ashlar::test
