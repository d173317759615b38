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
    EXPECT_EQ(std::string(std::istreambuf_iterator<char>(history), {}), "step,time,p(x)@0.25:0.5\n0,0,104\n");
}

void create_one_per_cell(Species& species, const Level& level) {
    Field<int> counts(level.layout, {.name = "counts"});
    fill(counts, 1);
    create_particles("stars", species, counts, [] ASHLAR_KERNEL(MovingParticle /*star*/, Birth /*birth*/) {});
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
