#include "Euler/gas.hpp"
#include "ashlar/multigrid/project.hpp"
#include "bodies/cut_meshes.hpp"

namespace ashlar::test {
namespace {

using gas::State;

constexpr gas::Law air{1.4};

// A gas between mirrors or periodic sides, stepped as a program would.
class GasRun {
public:
    GasRun(const std::string& settings, const Body& body, const std::function<State(Point)>& start)
        : inputs_("output.dir = \"\"\noutput.quiet = 1\ntime.cfl = 0.8\n" + settings),
          sim(runtime(), inputs_),
          u(sim.declare_field({.name = "gas",
                               .components = gas::count,
                               .ghosts = 2,
                               .boundaries = Boundary::extrapolated(),
                               .along = {FieldSpec::scalar, 0, 1, 2}})),
          outflow_(u.track_outflow()),
          stepper_({&u}, 2) {
        sim.allow_bodies(body);
        sim.initialise = [this, start](const Level& level) {
            set_in_fluid(u[level], [&](Point at, int n) { return air.conserved(start(at))[n]; }, 1);
            for (int n = gas::along_x; n <= gas::along_z; ++n) {
                Field<double> momentum = u[level].subfield(n);
                set_in_fluid(momentum, [&](Point at, int) { return air.conserved(start(at))[n]; });
            }
        };
        sim.stable_step = [this](const Level& level) { return 1 / crossing_rate(level); };
        sim.advance = [this](const Level& level) {
            stepper_.step(level, [this](const Stage& stage) { set_rates(stage); });
        };
        sim.start();
    }

    double crossing_rate(const Level& level) {
        const Point inverse = level.geometry.inverse_spacing();
        const gas::Law law = air;
        return reduce_max("rate", reads(u[level]), [=] ASHLAR_KERNEL(int i, int j, int k, View<const double> v) {
            return law.crossing_rate(law.primitive(gas::load(v, {i, j, k})), inverse);
        });
    }

    void set_rates(const Stage& stage) {
        Field<double> w(stage.level.layout, {.name = "primitive", .components = gas::count, .ghosts = 2}, Unwritten{});
        const gas::Law law = air;
        for_each_cell("primitive", with_ghosts(w), writes(w), reads(stage.values(u)),
                      [=] ASHLAR_KERNEL(int i, int j, int k, View<double> to, View<const double> from) {
                          gas::store(law.primitive(gas::load(from, {i, j, k})), to, {i, j, k});
                      });
        apply_cut_fluxes("hllc", u, stage, reads(w, Reach{2}), gas::Hllc{law}, gas::SlipWall{law});
    }

    [[nodiscard]] double total(int component) const { return integral(u, component) + outflow_[component]; }

private:
    Inputs inputs_;

public:
    Simulation sim;
    AmrField<double>& u;

private:
    const std::vector<double>& outflow_;
    RungeKutta stepper_;
};

State blast_from(Point centre, Point at) { return {1, 0, 0, 0, length_of(at - centre) < 0.2 ? 10.0 : 1.0}; }

TEST(CutSchemes, KeepAUniformFlowAlongATiltedWall) {
    for (const int dimensions : {2, 3}) {
        const Point normal{-0.3, 1, dimensions == 3 ? 0.45 : 0};
        const State stream{1, 1, dimensions == 3 ? 0.21 : 0.3, dimensions == 3 ? 0.2 : 0, 1};
        GasRun run(std::string("time.max_steps = 2\ntag.body = 0\namr.max_level = 1\namr.tile = 4\n") +
                       (dimensions == 3 ? "mesh.cells = 8 8 4\namr.fixed.1 = 0 0 0 0.25 1 1"
                                        : "mesh.cells = 8 8\namr.fixed.1 = 0 0 0.5 1"),
                   Body::half_space({0.5, 0.4, dimensions == 3 ? 0.5 : 0}, normal), [&](Point) { return stream; });
        run.sim.run();
        EXPECT_LT(largest_error(run.u, [&](Point, int n) { return air.conserved(stream)[n]; }), 1e-11);
    }
}

void carry(AmrField<double>& dye, const Level& level, const AmrField<double>& x, const AmrField<double>& y) {
    using In = View<const double>;
    apply_cut_fluxes(
        "carry", dye, level, reads(dye.old(level), Reach{1}), reads(x[level], Reach{1}), reads(y[level], Reach{1}),
        [] ASHLAR_KERNEL(int i, int j, int k, int axis, In q, In along_x, In along_y) {
            const Index face(i, j, k);
            const double speed = axis == 0 ? along_x(face) : along_y(face);
            return speed * q(speed > 0 ? face - Index::unit(axis) : face);
        },
        [] ASHLAR_KERNEL(BodyWall, In, In, In) { return 0.0; });
}

TEST(CutSchemes, KeepAScalarUniformInAProjectedVelocity) {
    Inputs inputs("output.dir = \"\"\noutput.quiet = 1\nmesh.cells = 16 16\nmesh.periodic = 1 1\ntime.max_steps = 3");
    Simulation sim(runtime(), inputs);
    sim.allow_bodies(Body::sphere({0.55, 0.52, 0}, 0.21));
    auto& dye = sim.declare_field({.name = "dye", .ghosts = 1});
    auto& x = sim.declare_field({.name = "x", .centring = Centring::face(0), .ghosts = 1, .evolves = false});
    auto& y = sim.declare_field({.name = "y", .centring = Centring::face(1), .ghosts = 1, .evolves = false});
    auto& potential =
        sim.declare_field({.name = "potential", .boundaries = Boundaries().on_body(neumann()), .evolves = false});
    sim.initialise = [&](const Level& level) {
        fill(dye[level], 1);
        fill(x[level], 1);
    };
    sim.after_initialise = [&] {
        project_faces({x, y}, potential);
        x.fill_ghosts();
        y.fill_ghosts();
    };
    sim.stable_step = [](const Level&) { return 0.02; };
    sim.advance = [&](const Level& level) { carry(dye, level, x, y); };
    sim.run();
    EXPECT_LT(largest_error(dye, [](Point, int) { return 1; }), 1e-9);
}

TEST(CutSchemes, ConserveThroughRegridsOnAnyLayout) {
    std::set<std::uint64_t> digests;
    for (const int max_box : {64, 8}) {
        GasRun run(
            "mesh.cells = 16 16\nmesh.periodic = 1 0\ntime.max_steps = 5\namr.max_level = 2\namr.tile = 4\n"
            "tag.body = 0\ntag.gas_4.gradient = 8\nmesh.max_box = " +
                std::to_string(max_box),
            Body::sphere({0.55, 0.5, 0}, 0.17), [](Point at) { return blast_from({0.22, 0.42, 0}, at); });
        const double mass = run.total(gas::density);
        const double energy = run.total(gas::energy);
        run.sim.run();
        EXPECT_NEAR(run.total(gas::density) / mass, 1, 1e-14);
        EXPECT_NEAR(run.total(gas::energy) / energy, 1, 1e-14);
        EXPECT_GT(locate_minimum(run.u).value, 0.1);
        EXPECT_EQ(run.sim.summary().cells.size(), 3U);
        digests.insert(run.sim.summary().digest);
    }
    EXPECT_EQ(digests.size(), 1U);
}

// The gas is stopped by a shock, behind which its density is 1.49. Flat cells leave all of the step to one axis.
void stop_gas_beside(double fraction, double tilt) {
    SCOPED_TRACE(testing::Message() << "fraction " << fraction << ", tilt " << tilt);
    const Point wall{0.625 + fraction / 32, 0.5, 0};
    GasRun run("mesh.cells = 32 4\ntime.max_steps = 20", Body::half_space(wall, {-1, tilt, 0}),
               [](Point) { return State{1, 0.5, 0, 0, 1}; });
    EXPECT_LT(report_cuts(run.sim.hierarchy()).least_fraction, 1.1 * fraction);
    run.sim.run();
    EXPECT_NEAR(probe(run.u, wall), 1.49, 0.07);
    EXPECT_NEAR(probe(run.u, wall, gas::along_x), 0, 0.02);
}

TEST(CutSchemes, TakeWholeStepsBesideSlivers) { stop_gas_beside(5e-13, 0); }

TEST(BodyAccuracy, NoFractionUnsettlesAWallThatFollowsTheMesh) {
    for (const double fraction : {1e-6, 0.01, 0.05, 0.15, 0.3, 0.45, 0.51, 0.9})
        for (const double tilt : {0.0, 0.02}) stop_gas_beside(fraction, tilt);
}

TEST(CutSchemes, LetNothingThroughAThinWall) {
    const Point normal{1, 0.23, 0};
    const Body sheet = Body::half_space({0.52, 0.5, 0}, normal) - Body::half_space({0.5199, 0.5, 0}, normal);
    const auto is_behind = [&](Point at) { return inner(at - Point{0.52, 0.5, 0}, normal) > 0; };
    GasRun run("mesh.cells = 16 16\ntime.max_steps = 10", sheet,
               [](Point at) { return blast_from({0.25, 0.5, 0}, at); });
    run.sim.run();
    EXPECT_GT(probe(run.u, {0.42, 0.5}, gas::energy), 5);
    EXPECT_LT(largest_error(run.u[0].subfield(gas::energy),
                            [&, found = Gathered(run.u[0], gas::energy)](Point at, int) {
                                return is_behind(at) ? 2.5 : found({int(16 * at.x), int(16 * at.y), 0});
                            }),
              1e-12);
}

// With a kernel for each component, for a whole step: what a wall lets out is all that is lost.
void drain(AmrField<double>& u, const Level& level) {
    apply_cut_fluxes(
        "drain", u, level, reads(u.old(level), Reach{1}),
        [] ASHLAR_KERNEL(int, int, int, int, int, View<const double>) { return 0.0; },
        [] ASHLAR_KERNEL(BodyWall wall, int n, View<const double>) { return double(n + 1) * wall.body; });
}

void drain_whole_cells(AmrField<double>& u, const Level& level) {
    apply_fluxes("plain", u, level, [] ASHLAR_KERNEL(int, int, int, int, int) { return 0.0; });
}

TEST(CutSchemes, TakeFluxesThroughTheWall) {
    Hierarchy hierarchy(runtime(), unit_mesh(8, 2));
    AmrField<double> u(hierarchy, {.name = "u", .components = 2, .ghosts = 1, .boundaries = neumann()});
    embed(Body::half_space({0.5, 0.4, 0}, {-0.75, 1, 0}).numbered(3), hierarchy);
    hierarchy.build([&](const Level& level) { fill(u[level], 0); });
    hierarchy.begin_step(0, 0.01);
    EXPECT_THAT(refusal([&] { drain_whole_cells(u, hierarchy[0]); }), mentions("apply_cut_fluxes"));
    drain(u, hierarchy[0]);
    EXPECT_NEAR(integral(u, 1), -0.01 * 2 * 3 * 1.25, 1e-14);
}

// Of Aftosmis, Gaitonde and Tavares (1995), here around the whole ring.
TEST(BodyAccuracy, TheSupersonicVortexIsOfSecondOrder) {
    const auto exact = [](Point at) {
        const double r2 = inner(at, at);
        const double density = std::pow(1 + 0.2 * 2.25 * 2.25 * (1 - 1 / r2), 2.5);
        return State{density, -2.25 * at.y / r2, 2.25 * at.x / r2, 0, std::pow(density, 1.4) / 1.4};
    };
    const auto errors = [&](int cells) {
        const std::string size = std::to_string(cells);
        GasRun run("mesh.lo = -1.45 -1.45\nmesh.hi = 1.45 1.45\ntime.stop = 0.5\nmesh.cells = " + size + ' ' + size,
                   Body::sphere({}, 1) | ~Body::sphere({}, 1.384), exact);
        run.sim.run();
        Field<double> error(run.u[0].layout(), {.name = "error"});
        set_in_fluid(error, [&](Point at, int) { return exact(at)[gas::density]; });
        axpy(error, -1, run.u[0].subfield(gas::density));
        const auto mean_by = [&](CutQuantity weight) {
            Field<double> weights = cuts_of(error.layout(), weight);
            const double all = sum(weights);
            multiply(weights, weights, error);
            return norm_1(weights) / all;
        };
        return std::pair(mean_by(CutQuantity::fraction), mean_by(CutQuantity::wall_area));
    };
    const auto [coarse, fine] = std::pair(errors(48), errors(192));
    EXPECT_GT(std::log2(coarse.first / fine.first) / 2, 1.9) << fine.first;
    EXPECT_GT(std::log2(coarse.second / fine.second) / 2, 1.1) << fine.second;
}

}  // namespace
}  // namespace ashlar::test
