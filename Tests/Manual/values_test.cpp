// Runs those samples of the manual whose result is known.

#include <ashlar/ashlar.hpp>

#include "samples_to_run.hpp"
#include "support/hierarchies.hpp"

namespace ashlar::test {
namespace {

using Profile = std::function<double(Point)>;

void set_profile(Field<double>& field, const Profile& value) {
    set_values(field, [&](const Stored& at) { return value(field.geometry().position(at.point.x, at.point.y, 0)); });
}

double distance_from(const Field<double>& field, const Profile& expected, int component = 0) {
    const Gathered values(field, component);
    double largest = 0;
    for (const Box& box : field.layout().boxes())
        for_each_point(box, [&](Index cell) {
            largest =
                std::max(largest, std::abs(values(cell) - expected(field.geometry().position(cell.x, cell.y, 0))));
        });
    return largest;
}

Profile wave(double height, double shift = 0) {
    return [=](Point p) { return height * std::sin(2 * pi * (p.x - shift)); };
}

// Takes steps of `dt` to a time of 0.1.
struct ShortRun {
    Inputs inputs;
    Simulation sim;

    ShortRun(const std::string& settings, double dt)
        : inputs(settings),
          sim(runtime(), inputs, {.time = {.stop = 0.1, .cfl = 1}, .output = {.dir = "", .quiet = true}}) {
        sim.stable_step = [dt](const Level& level) { return dt / (1 << level); };
        sim.advance = [](const Level& /*level*/) {};
    }

    AmrField<double>& field(const Profile& start, const Boundaries& walls = {}) {
        AmrField<double>& u = sim.declare_field({.name = "u", .ghosts = 1, .boundaries = walls});
        sim.initialise = [&u, start](const Level& level) { set_profile(u[level], start); };
        return u;
    }
};

constexpr const char* ring = "mesh.cells = 64\nmesh.periodic = 1\n";
constexpr const char* ring_with_patch =
    "mesh.cells = 64\nmesh.periodic = 1\namr.max_level = 1\namr.fixed.1 = 0.25 0.5\n";

TEST(Manual, StencilsScaleAWaveByTheirSymbols) {
    const Layout layout(runtime(), Geometry({.cells = {16}, .periodic = {true}}));
    Field<double> u(layout, {.name = "u", .ghosts = 1});
    Field<double> v(layout, {.name = "v"});
    set_profile(u, wave(1));
    manual::smooth::sample(u, v);
    EXPECT_LT(distance_from(v, wave(std::cos(pi / 8))), 1e-15);
    manual::two_stages::sample(u, v);
    EXPECT_LT(distance_from(v, wave(2 * std::cos(pi / 8) - 2)), 1e-15);
}

struct Answer {
    SolveReport report;
    double error = 0;
};

// Runs a sample on a mesh, and on one four times as fine. The error must fall by `gain`, and the iterations grow by no
// more than half.
template <class Sample>
void expect_on_two_meshes(const DomainSpec& mesh, double largest_error, double gain, const Sample& sample) {
    if (checked_build) GTEST_SKIP() << "the meshes are too large for the checks";
    const auto on = [&](int ratio) {
        const Geometry geometry = Geometry(mesh).refined(ratio);
        const int n = geometry.domain().extent().x;
        Answer answer;
        sample(Layout(runtime(), geometry), n, answer.report, answer.error);
        std::printf("%d cells: %d iterations, %d inner ones, error %.3g\n", n, answer.report.iterations,
                    answer.report.inner_iterations, answer.error);
        return answer;
    };
    const Answer coarse = on(1);
    const Answer fine = on(4);
    EXPECT_LT(fine.error, largest_error);
    EXPECT_LT(fine.error, coarse.error / gain);
    EXPECT_LE(fine.report.iterations, 1.5 * coarse.report.iterations);
    EXPECT_LE(fine.report.inner_iterations, 1.5 * coarse.report.inner_iterations);
}

TEST(KnownAnswers, DiffusionAlongATiltedField) {
    if (!has_fft()) GTEST_SKIP() << "there is no library for transforms";
    expect_on_two_meshes({.cells = {64, 64}, .periodic = {true, true}}, 1e-2, 12,
                         [](const Layout& layout, int, SolveReport& report, double& error) {
                             manual::tilted::sample(layout, report, error);
                         });
}

TEST(KnownAnswers, AdvectionAndDiffusion) {
    expect_on_two_meshes({.cells = {64, 64}}, 1e-4, 12,
                         [](const Layout& layout, int, SolveReport& report, double& error) {
                             manual::advected::sample(layout, report, error);
                         });
}

TEST(KnownAnswers, AHeatWave) {
    expect_on_two_meshes({.cells = {32, 32}}, 1e-3, 2,
                         [](const Layout& layout, int n, SolveReport& report, double& error) {
                             manual::heat_wave::sample(layout, n / 8, report, error);
                         });
}

TEST(KnownAnswers, ADecayingMagneticMode) {
    expect_on_two_meshes({.cells = {8, 8, 8}}, 5e-4, 12,
                         [](const Layout& layout, int n, SolveReport& report, double& error) {
                             manual::magnetic_mode::sample(layout, 0.16 / (n * n), n * n / 64, report, error);
                         });
}

TEST(Manual, AnInflowHasItsTimeAndPlace) {
    FieldSpec spec{.name = "u", .components = 3, .ghosts = {1, 0, 0}};
    manual::inflow::sample(spec);
    Field<double> u(Layout(runtime(), Geometry({.cells = {4, 4}})), spec);
    fill_ghosts(u, 8);
    EXPECT_TRUE(holds(u, [](const Stored& at) { return at.point.x < 0 ? 2 * at.point.y + 1 : 0; }));
}

TEST(Manual, SubfieldsBoxTablesAndBinsReachTheirComponents) {
    Field<double> u(Layout(runtime(), Geometry({.cells = {4, 4}}), 2), {.name = "u", .components = 4});
    set_values(u, [](const Stored& at) { return at.component; });
    manual::subfields::sample(u);
    manual::own_kernel::sample(runtime(), u);
    std::array<double, 2> moments{};
    std::vector<double> totals;
    manual::many_sums::sample(u, moments, totals);
    EXPECT_THAT(moments, testing::ElementsAre(16 * 4, 16 * 16));
    EXPECT_THAT(totals, testing::ElementsAre(16 * 4, 16, 16 * 2, 16));
}

TEST(Manual, AWaveIsWhatIsOrthogonalToAConstant) {
    const Layout layout(runtime(), Geometry({.cells = {32}}));
    Field<double> v(layout, {.name = "v"});
    Field<double> q(layout, {.name = "q"});
    set_profile(v, [](Point p) { return 3 + wave(1)(p); });
    fill(q, 2);
    manual::orthogonalise::sample(v, q);
    EXPECT_LT(distance_from(v, wave(0.25)), 1e-15);
}

TEST(Manual, ATableInterpolatesAndAKernelFails) {
    const Layout layout(runtime(), Geometry({.cells = {8}}));
    Field<double> t(layout, {.name = "t"});
    Field<double> rate(layout, {.name = "rate"});
    set_profile(t, [](Point p) { return 1000 + 2000 * p.x; });
    manual::tabulated::sample(runtime(), t, rate);
    EXPECT_LT(distance_from(rate, [](Point p) { return 7 + 40 * p.x; }), 1e-14);
    manual::positive::sample(rate);
    set_profile(rate, wave(1));
    EXPECT_THAT(refusal([&] { manual::positive::sample(rate); }), mentions("cell (4)", "negative"));
}

TEST(Manual, AWallFluxIsDividedByTheConductivity) {
    const Layout layout(runtime(), Geometry({.cells = {4}}));
    Field<double> conductivity(layout, {.name = "conductivity", .ghosts = 1, .boundaries = neumann()});
    fill(conductivity, 2);
    FieldSpec spec{.name = "t", .ghosts = 1};
    manual::wall_flux::sample(conductivity, spec, 24, 0.25);
    Field<double> t(layout, spec);
    fill_ghosts(t);
    EXPECT_TRUE(holds(t, [](const Stored& at) { return at.point.x < 0 || at.point.x > 3 ? 3 : 0; }));
}

TEST(Manual, ATagRefinesTheTilesAtAJump) {
    ShortRun run("mesh.cells = 64\namr.max_level = 1\n", 1);
    AmrField<double>& rho = run.field([](Point p) { return p.x < 0.5 ? 1 : 0; }, neumann());
    manual::steep::sample(run.sim, rho, [&] { run.sim.start(); });
    EXPECT_EQ(run.sim.hierarchy()[1].layout.cell_count(), 16);
}

TEST(Manual, TheInterpolatorServesEachComponent) {
    ShortRun run(ring, 1);
    manual::linear_in_x::sample(run.sim);
    FieldSpec spec = dynamic_cast<const AmrField<double>&>(*run.sim.hierarchy().followers().front()).spec();
    spec.components = 4;
    spec.boundaries = Boundary::extrapolated_linearly();

    Hierarchy hierarchy(runtime(), Geometry({.cells = {8}}), {.max_level = 1});
    AmrField<double> u(hierarchy, spec);
    hierarchy.build([&](const Level& level) {
        set_values(u[level], [](const Stored& at) { return (at.component + 1) * (at.point.x + 0.5) / 8; });
    });
    hierarchy.regrid(0, tagger([](const Level& /*level*/, Index /*cell*/) { return true; }));
    for (int n = 0; n < 4; ++n) EXPECT_EQ(distance_from(u[1], [n](Point p) { return (n + 1) * p.x; }, n), 0);
}

TEST(Manual, AnAmountIsAveragedByMass) {
    FieldSpec spec{.name = "u", .components = 2};
    manual::by_mass::sample(spec);
    Hierarchy hierarchy(runtime(), Geometry({.cells = {8}}), {.max_level = 1});
    AmrField<double> u(hierarchy, spec);
    // In each coarse cell: masses of 1 and 3, with amounts of 8 and 4.
    const auto value = [](const Stored& at) {
        return at.component == 0 ? 1 + 2 * (at.point.x % 2) : 8 - 4 * (at.point.x % 2);
    };
    hierarchy.build([&](const Level& level) { set_values(u[level], value); },
                    tagger([](const Level& /*level*/, Index /*cell*/) { return true; }));
    EXPECT_TRUE(holds(u[0], [](const Stored& at) { return at.component == 0 ? 2 : 5; }));
}

TEST(Manual, AComputedFieldIsExactOnEveryLevel) {
    ShortRun run(ring_with_patch, 1);
    manual::computed::sample(run.sim, [&] { run.sim.start(); });
    const auto& height = dynamic_cast<const AmrField<double>&>(*run.sim.hierarchy().followers().front());
    for (const int level : {0, 1}) EXPECT_EQ(distance_from(height[level], [](Point p) { return square(p.x); }), 0);
}

TEST(Manual, DecayIsExponential) {
    ShortRun run(ring_with_patch, 0.01);
    AmrField<double>& u = run.field(wave(1));
    manual::decay::sample(run.sim, u, 3, [&] { run.sim.run(); });
    EXPECT_LT(distance_from(u[1], wave(std::exp(-0.3))), 1e-14);
}

TEST(Manual, FluxesDiffuseAWave) {
    ShortRun run(ring_with_patch, 5e-5);
    AmrField<double>& u = run.field(wave(1));
    run.sim.advance = [&](const Level& level) { manual::diffuse::sample(u, level); };
    run.sim.run();
    EXPECT_LT(distance_from(u[0], wave(std::exp(-0.4 * pi * pi))), 1e-4);
}

TEST(Manual, FluxesByComponentAndStoredCarryAWaveAlike) {
    ShortRun first(ring_with_patch, 0.0125);
    AmrField<double>& u = first.field(wave(1));
    first.sim.advance = [&](const Level& level) { manual::by_component::sample(u, level, 1); };
    first.sim.run();
    EXPECT_LT(distance_from(u[0], wave(1, 0.1)), 0.02);

    ShortRun second(ring_with_patch, 0.0125);
    AmrField<double>& v = second.field(wave(1));
    second.sim.advance = [&](const Level& level) { manual::stored::sample(v, level, 1); };
    manual::own_correction::sample(second.sim, v, [&] { second.sim.run(); });
    EXPECT_EQ(digest(v), digest(u));
}

TEST(Manual, RungeKuttaCarriesAWave) {
    ShortRun run(ring_with_patch, 0.005);
    AmrField<double>& u = run.field(wave(1));
    manual::advect::sample(run.sim, u, 1, [&] { run.sim.run(); });
    EXPECT_LT(distance_from(u[0], wave(1, 0.1)), 2e-3);
}

TEST(Manual, GravityOfAWaveIsAWave) {
    Hierarchy hierarchy(runtime(), Geometry({.cells = {64}, .periodic = {true}}));
    AmrField<double> phi(hierarchy, {.name = "phi"});
    AmrField<double> rho(hierarchy, {.name = "rho"});
    hierarchy.build([&](const Level& level) { set_profile(rho[level], wave(1)); });
    manual::gravity::sample(phi, rho);
    EXPECT_LT(distance_from(phi[0], wave(-1 / square(128 * std::sin(pi / 64)))), 1e-11);
}

TEST(Manual, TheImplicitStepCoolsAtRoomTemperature) {
    ShortRun run("mesh.cells = 64\n", 0.01);
    AmrField<double>& t = run.field([](Point p) { return 300 + std::sin(pi * p.x); }, dirichlet(300));
    manual::implicit_step::sample(run.sim, t, 20, [&] { run.sim.run(); });
    const double height = std::pow(1 + 0.2 * square(128 * std::sin(pi / 128)), -10);
    EXPECT_LT(distance_from(t[0], [&](Point p) { return 300 + height * std::sin(pi * p.x); }), 1e-4 * height);
}

TEST(Manual, AHeatedWallWarmsAnInsulatedPlateToItsTime) {
    const Layout layout(runtime(), Geometry({.cells = {16, 16}}));
    Field<double> phi(layout, {.name = "phi"});
    manual::heated::sample(phi, Field<double>(layout, {.name = "rho"}), 7);
    EXPECT_LT(distance_from(phi, [](Point /*p*/) { return 7; }), 1e-12);
}

// Eight particles, spread evenly, with each attribute given its value.
void add_lattice(Species& species, const std::vector<std::pair<Attribute<double>, double>>& values) {
    ParticleTable table = species.make_table();
    for (int n = 0; n < 8 && runtime().ranks().is_root(); ++n) {
        const auto row = table.add({(n + 0.5) / 8, 0.5, 0.5});
        for (const auto& [attribute, value] : values) table.set(row, attribute, value);
    }
    species.create(table);
}

struct Total {
    Attribute<double> attribute;
    ASHLAR_INLINE double operator()(ConstParticle p) const { return p[attribute]; }
};

TEST(Manual, DepositsAndNeighboursOfALattice) {
    Hierarchy hierarchy(runtime(), Geometry({.cells = {8}, .periodic = {true}}));
    AmrField<double> rho(hierarchy, {.name = "rho"});
    AmrField<double> j(hierarchy, {.name = "j"});
    Species ions(hierarchy, {.name = "ions"});
    Species electrons(hierarchy, {.name = "electrons"});
    const Attribute charge = ions.add_attribute("charge");
    const Attribute vx = ions.add_attribute("vx");
    const Attribute weight = electrons.add_attribute("weight");
    hierarchy.build({});
    add_lattice(ions, {{charge, 3}, {vx, 5}});
    add_lattice(electrons, {{weight, 2}});

    manual::deposits::sample(ions, electrons, charge, weight, vx, rho, j);
    EXPECT_LT(distance_from(rho[0], [](Point /*p*/) { return 8 * (3 - 2); }), 1e-13);
    EXPECT_LT(distance_from(j[0], [](Point /*p*/) { return 8 * 3 * 5; }), 1e-13);
    manual::neighbours::sample(ions, 0.3, vx, charge);
    EXPECT_EQ(reduce_sum("total", reads(ions), Total{vx}), 8 * 4 * 3);
}

struct AtMiddle {
    ASHLAR_INLINE void operator()(MovingParticle p, Birth /*birth*/) const { p.move_to({0.5, 0.5, 0.5}); }
};

struct SquaredDistance {
    ASHLAR_INLINE double operator()(ConstParticle p) const { return square(p.position().x - 0.5); }
};

TEST(Manual, BrownianParticlesSpreadAsTheyShouldAcrossLevels) {
    ShortRun run(ring_with_patch, 0.005);
    Species& ions = run.sim.declare_species({.name = "ions"});
    run.sim.after_initialise = [&] { create_particles("load", ions, 500, AtMiddle{}); };
    run.sim.advance = [&](const Level& level) { manual::brownian::sample(ions, level, 0.01); };
    run.sim.run();
    const double variance = reduce_sum("spread", reads(ions), SquaredDistance{}) / double(ions.tally().present);
    EXPECT_NEAR(variance / (2 * 0.01 * 0.1), 1, 0.03);
}

TEST(Manual, EachStepOfALevelGivesItsUncoveredCellsAParticle) {
    ShortRun run(ring_with_patch, 0.1);
    Species& stars = run.sim.declare_species({.name = "stars"});
    const Attribute born = stars.add_attribute("born");
    run.sim.advance = [&](const Level& level) { manual::births::sample(stars, level, born); };
    run.sim.run();
    EXPECT_EQ(stars.tally().present, 48 + 2 * 32);
    EXPECT_NEAR(reduce_sum("times", reads(stars), Total{born}), 48 * 0.1 + 32 * (0.05 + 0.1), 1e-13);
}

// What a recipe has declared last.
template <class Kind>
Kind& latest(const Simulation& sim) {
    return dynamic_cast<Kind&>(*sim.hierarchy().followers().back());
}

TEST(Recipes, AnInflowFollowsItsFormula) {
    ShortRun run("mesh.cells = 8", 0.05);
    manual::jet::sample(run.sim);
    Field<double> u(Layout(runtime(), run.sim.hierarchy().coarsest_geometry()),
                    latest<AmrField<double>>(run.sim).spec());
    fill_ghosts(u, 0.25);  // when the wall has 1.1, which is the mean of a ghost and its mirror image
    EXPECT_TRUE(holds(u, [](const Stored& at) { return at.point.x < 0 ? 2 * 1.1 : 0; }));
}

TEST(Recipes, AWaveHasItsPowerInOneShell) {
    if (!has_fft()) GTEST_SKIP() << "there is no library for transforms";
    ShortRun run(ring, 0.1);
    AmrField<double>& u = run.field(wave(3));
    run.sim.advance = [&](const Level& level) { copy(u.old(level), u[level]); };
    std::vector<double> power;
    manual::shells::sample(run.sim, u, power, [&] { run.sim.run(); });
    ASSERT_GT(power.size(), 2U);
    EXPECT_NEAR(power[1], 4.5, 1e-13);
    EXPECT_NEAR(power[0] + power[2], 0, 1e-13);
}

TEST(Recipes, TracersGoWithTheFlow) {
    ShortRun run("mesh.cells = 8 8", 0.05);
    static AmrField<double>* velocity = nullptr;  // the sample takes a plain function
    velocity = &run.sim.declare_field({.name = "v", .components = 2, .ghosts = 2, .boundaries = neumann()});
    run.sim.initialise = [](const Level& level) {
        set_values((*velocity)[level], [](const Stored& at) { return at.component == 0 ? 1.25 : 0; });
    };
    const auto keep = [](const Level& level) { copy(velocity->old(level), (*velocity)[level]); };
    manual::carried::sample(run.sim, *velocity, keep, [&] { run.sim.run(); });
    // They have moved by one cell, so the last column has left.
    const ParticleTable left = latest<Species>(run.sim).to_host();
    EXPECT_EQ(runtime().ranks().sum(left.size()), 7 * 8);
    for (std::int64_t row = 0; row < left.size(); ++row)
        EXPECT_NEAR(std::fmod(8 * left.position(row).x, 1), 0.5, 1e-13);
}

TEST(Recipes, AnIsolatedMassHasThePotentialOfAPoint) {
    if (!has_fft()) GTEST_SKIP() << "there is no library for transforms";
    ShortRun run("mesh.cells = 16 16 16", 0.1);
    AmrField<double>& density = run.sim.declare_field({.name = "density", .evolves = false});
    run.sim.initialise = [&](const Level& level) {  // a mass of 1, in the eight cells around the centre
        set_values(density[level], [](const Stored& at) { return Box{7, 8}.contains(at.point) ? 512 : 0; });
    };
    run.sim.advance = nullptr;
    manual::isolated::sample(run.sim, density, 2, [](const std::vector<Level>& /*levels*/) {}, [&] { run.sim.run(); });
    EXPECT_NEAR(probe(latest<AmrField<double>>(run.sim), {0.8, 0.9, 0.5}), -2 / 0.5, 0.04);
}

}  // namespace
}  // namespace ashlar::test
