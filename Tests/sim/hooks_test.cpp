// What a Simulation offers around its steps: hooks, derived fields in tags and probes, and particles made in a step.

#include <fstream>
#include <set>

#include "ashlar/ashlar.hpp"
#include "support/hierarchies.hpp"

namespace ashlar::test {
namespace {

Inputs inputs_of(const std::string& text) { return Inputs("mesh.cells = 16 16\n" + text); }

void keep_as_it_is(Simulation& sim, AmrField<double>& u) {
    sim.stable_step = [](const Level& level) { return level.geometry.spacing().x; };
    sim.advance = [&u](const Level& level) { copy(u.old(level), u[level]); };
}

TEST(Hooks, FollowRegridsAndSubcyclingWithARatioForEachLevel) {
    Inputs inputs = inputs_of(
        "amr.max_level = 2\namr.ratio.1 = 4\namr.regrid_every = 4\ntime.max_steps = 2\noutput.quiet = 1\noutput.dir = "
        "\"\"");
    Simulation sim(runtime(), inputs);
    keep_as_it_is(sim, sim.declare_field({.name = "u"}));
    sim.tag = tagger(
        [](const Level& level, Index cell) { return cell == floor_divide(level.geometry.domain().extent(), 2); });
    std::string events;
    sim.after_regrid = [&](int first) { events += 'r' + std::to_string(first); };
    sim.before_synchronise = [&](const Level& level) { events += level == 0 ? '0' : '.'; };
    sim.run();
    EXPECT_EQ(events, "....0r2....0");
    EXPECT_EQ(sim.hierarchy()[2].steps, 16);
}

TEST(DerivedFields, AndFieldsOfAnyTypeAreVariablesOfFormulas) {
    const std::string folder = scratch_folder();
    Inputs inputs = inputs_of(
        "time.max_steps = 0\noutput.quiet = 1\noutput.history_every = 1\nderive.both = Y_H_plus + n\n"
        "record.most.maximum = both\noutput.dir = " +
        folder);
    Simulation sim(runtime(), inputs);
    auto& u = sim.declare_field({.name = "u", .ghosts = 1, .boundaries = Boundary::fixed(5)});
    auto& n = sim.declare_field<int>({.name = "n", .evolves = false});
    keep_as_it_is(sim, u);
    sim.initialise = [&](const Level& level) { fill(n[level], 30); };
    sim.derive({.name = "Y(H+)"}, [&](const Level& level, Field<double>& y) {
        EXPECT_EQ(u[level].fresh_ghosts(), u[level].ghosts());
        fill(y, 4);
    });
    sim.run();
    runtime().ranks().barrier();
    std::ifstream history(folder + "/history.csv");
    EXPECT_EQ(std::string(std::istreambuf_iterator<char>(history), {}), "step,time,most\n0,0,34\n");
}

TEST(DerivedFields, AreTaggedByAndProbed) {
    const std::string folder = scratch_folder();
    Inputs inputs = inputs_of(
        "amr.max_level = 2\namr.tile = 2\namr.buffer = 0\ntime.max_steps = 0\ntag.p(x).gradient = 5\n"
        "output.quiet = 1\noutput.history_every = 1\noutput.probes = 0.25 0.5\noutput.dir = " +
        folder);
    Simulation sim(runtime(), inputs);
    keep_as_it_is(sim, sim.declare_field({.name = "u", .plotted = false}));
    // A steep background, which would be tagged at the walls and at the edge of level 1 if zero lay beyond them.
    sim.derive({.name = "p(x)"}, [](const Level& level, Field<double>& p) {
        set_values(p, [&](const Stored& at) {
            const double x = level.geometry.coordinate(0, at.point.x);
            return 100 + 16 * x + (x > 0.5 ? 10 : 0);
        });
    });
    sim.run();
    EXPECT_EQ(sim.hierarchy()[2].layout.cell_count(), 4 * 64);
    std::ifstream history(folder + "/history.csv");
    runtime().ranks().barrier();
    EXPECT_EQ(std::string(std::istreambuf_iterator<char>(history), {}), "step,time,p_x_at_0p25_0p5\n0,0,104\n");
}

void take_difference(const Field<double>& u, Field<double>& to) {
    for_each_cell("difference", writes(to), reads(u, Reach{1}),
                  [] ASHLAR_KERNEL(int i, int j, int k, View<double> d, View<const double> v) {
                      d(i, j, k) = v(i, j, k) - v(i - 1, j, k);
                  });
}

TEST(DerivedFields, SeeTheLevelBelowAsItIsNowAndLeaveTheGhostsAsTheyWere) {
    const std::string folder = scratch_folder();
    Inputs inputs = inputs_of(
        "amr.max_level = 1\namr.fixed.1 = 0.5 0 1 1\ntime.max_steps = 0\noutput.quiet = 1\n"
        "output.history_every = 1\noutput.probes = 0.515625 0.5\noutput.dir = " +
        folder);
    Simulation sim(runtime(), inputs);
    auto& u = sim.declare_field({.name = "u",
                                 .ghosts = 1,
                                 .boundaries = neumann(),
                                 .interpolation = Interpolation::constant,
                                 .plotted = false});
    keep_as_it_is(sim, u);
    sim.derive({.name = "step"}, [&](const Level& level, Field<double>& to) { take_difference(u[level], to); });
    sim.after_initialise = [&] {
        u.fill_ghosts();
        fill(u[0], -7);
    };
    sim.run();
    EXPECT_EQ(u[0].fresh_ghosts(), 0);
    runtime().ranks().barrier();
    std::ifstream history(folder + "/history.csv");
    EXPECT_THAT(std::string(std::istreambuf_iterator<char>(history), {}), testing::EndsWith("\n0,0,7\n"));
}

void create_one_per_cell(Species& species, const Level& level) {
    Field<int> counts(level.layout, {.name = "counts"});
    fill(counts, 1);
    create_particles("stars", species, counts, [] ASHLAR_KERNEL(MovingParticle /*star*/, Birth /*birth*/) {});
}

void create_and_push(Species& species, const Level& level, Attribute<double> clock) {
    const double start = level.old_time;
    const double dt = level.dt();
    Field<int> counts(level.layout, {.name = "counts"});
    fill(counts, 1);
    create_particles("make", species, counts,
                     [=] ASHLAR_KERNEL(MovingParticle p, Birth /*birth*/) { p[clock] = start; });
    for_each_particle("push", moves(species, level.number), [=] ASHLAR_KERNEL(MovingParticle p) {
        p[clock] += dt;
        p.move_by({0.6 * dt, 0, 0});
    });
}

double largest_lead(const Species& species, Attribute<double> clock, double time) {
    return reduce_max("lead", reads(species), [=] ASHLAR_KERNEL(ConstParticle p) { return std::abs(p[clock] - time); });
}

TEST(Particles, ThatCrossIntoALevelTakeEachStepOnceWhileOthersAreCreated) {
    Inputs inputs = inputs_of(
        "mesh.periodic = 1 1\namr.max_level = 1\namr.fixed.1 = 0.25 0.25 0.75 0.75\ntime.max_steps = 2\n"
        "output.quiet = 1\noutput.dir = \"\"");
    Simulation sim(runtime(), inputs);
    Species& stars = sim.declare_species({.name = "stars"});
    const Attribute<double> clock = stars.add_attribute("clock");
    sim.stable_step = [](const Level& level) { return level.geometry.spacing().x; };
    sim.advance = [&](const Level& level) { create_and_push(stars, level, clock); };
    sim.run();
    EXPECT_LT(largest_lead(stars, clock, sim.summary().time), 1e-15);
}

TEST(Particles, AreCreatedWithinSubcycledSteps) {
    std::set<std::uint64_t> digests;
    for (const char* boxes : {"", "mesh.max_box = 4\n"}) {
        Inputs inputs = inputs_of(boxes + std::string("amr.max_level = 1\namr.fixed.1 = 0 0 0.5 0.5\ntime.max_steps = "
                                                      "2\noutput.quiet = 1\noutput.dir = \"\""));
        Simulation sim(runtime(), inputs);
        keep_as_it_is(sim, sim.declare_field({.name = "u"}));
        Species& stars = sim.declare_species({.name = "stars"});
        sim.advance = [&, keep = sim.advance](const Level& level) {
            keep(level);
            create_one_per_cell(stars, level);
        };
        sim.run();
        EXPECT_EQ(stars.tally().present, 2 * (192 + 2 * 256));
        EXPECT_EQ(runtime().ranks().sum(stars.to_host(1).size()), 2 * 2 * 256);
        digests.insert(digest(stars));
    }
    EXPECT_EQ(digests.size(), 1U);
}

}  // namespace
}  // namespace ashlar::test
