// What a Simulation does for a scheme beyond stepping it: retries, ready tagging rules and the history.

#include <filesystem>
#include <fstream>

#include "ashlar/amr/face_vector.hpp"
#include "ashlar/base/inputs.hpp"
#include "ashlar/fft/fft.hpp"
#include "ashlar/io/plot.hpp"
#include "ashlar/io/stored_state.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/multigrid/direct_solver.hpp"
#include "ashlar/multigrid/implicit_diffusion.hpp"
#include "ashlar/particles/counting.hpp"
#include "ashlar/particles/neighbours.hpp"
#include "ashlar/sim/run.hpp"
#include "ashlar/sim/simulation.hpp"
#include "support/hierarchies.hpp"

namespace ashlar::test {
namespace {

// A copy of any of these would share its hidden state.
template <class... Owner>
constexpr bool none_is_copied = ((!std::is_copy_constructible_v<Owner> && !std::is_copy_assignable_v<Owner>) && ...);
static_assert(none_is_copied<AmrField<double>, DirectSolver, FaceVector, Fft, ImplicitDiffusion, Inputs, Neighbours,
                             PendingPlot, Simulation, Solver, Species, StoredState>);

// A bump that moves along a line, and particles that appear at its centre. All of it depends on every step's length.
struct Drifter {
    explicit Drifter(const std::string& settings, const TagSettings& rules = {{"u.above", {0.5}}})
        : inputs("mesh.cells = 32\namr.max_level = 2\namr.tile = 4\namr.regrid_every = 1\n" + settings),
          sim(runtime(), inputs, {.tag = rules, .time = {.cfl = 1}, .output = {.dir = "", .quiet = true}}),
          u(sim.declare_field({.name = "u", .ghosts = 1, .boundaries = neumann()})),
          dust(sim.declare_species({.name = "dust"})),
          advances(sim.declare_value("advances", 0)) {
        sim.initialise = [this](const Level& level) { draw(level); };
        sim.stable_step = [this](const Level& level) { return dt / (1 << level); };
        sim.advance = [this](const Level& level) { advance(level); };
        sim.after_step = [this] { drop(1, 0.2 + sim.hierarchy()[0].time); };
    }

    void draw(const Level& level) {
        set_values(u[level], [&](const Stored& at) {
            return std::exp(-square((level.geometry.coordinate(0, at.point.x) - 0.2 - level.time) / 0.1));
        });
    }
    void advance(const Level& level) {
        draw(level);
        ++advances;
    }
    void drop(int count, double x) {
        ParticleTable table = dust.make_table();
        for (int n = 0; n < count && runtime().ranks().is_root(); ++n) table.add({x});
        dust.create(table);
    }

    Inputs inputs;
    Simulation sim;
    AmrField<double>& u;
    Species& dust;
    int& advances;
    double dt = 0.0625;
};

TEST(Retries, LeaveNoTraceOfTheRejectedSteps) {
    Drifter plain("time.max_steps = 4");
    plain.sim.run();

    Drifter hasty("time.max_steps = 4\ntime.max_retries = 2");
    hasty.dt *= 4;
    int rejections = 0;
    hasty.sim.advance = [&](const Level& level) {
        hasty.advance(level);
        const Level& coarsest = hasty.sim.hierarchy()[0];
        if (coarsest.dt() <= plain.dt || level.number == 0 || level.time != coarsest.time) return;
        ++rejections;  // late in the step, after regrids
        throw StepRejected("too long");
    };
    hasty.sim.run();
    EXPECT_EQ(rejections, 8);
    EXPECT_EQ(hasty.advances, plain.advances);
    EXPECT_EQ(hasty.sim.summary().digest, plain.sim.summary().digest);
    EXPECT_EQ(hasty.sim.summary().cell_updates, plain.sim.summary().cell_updates);
    EXPECT_EQ(hasty.sim.summary().particles, plain.sim.summary().particles);
}

TEST(Retries, RunOut) {
    for (const char* retries : {"0", "3"}) {
        Drifter stubborn(std::string("time.max_retries = ") + retries);
        stubborn.sim.advance = [](const Level&) { throw StepRejected("never good enough"); };
        EXPECT_THAT(refusal([&] { stubborn.sim.run(); }),
                    mentions("step 1", std::string("after ") + retries, "never good enough", "time.max_retries"));
    }
}

TEST(Savepoints, BringBackParticlesAndTheirIdentifiers) {
    Drifter run("");
    run.sim.start();
    Hierarchy hierarchy = run.sim.hierarchy();
    run.drop(5, 0.21);
    const std::function<void()> go_back = hierarchy.savepoint();
    std::vector<std::uint64_t> digests;
    for (int turn = 0; turn < 3; ++turn) {
        run.drop(2, 0.7);
        digests.push_back(digest(run.dust));
        hierarchy.regrid(0, {});
        go_back();
        EXPECT_EQ(hierarchy.level_count(), 3);
        EXPECT_EQ(run.dust.tally().present, 5);
        EXPECT_EQ(Gathered(count_in_cells(run.dust, 0))({6, 0, 0}), 5);
    }
    EXPECT_THAT(digests, testing::Each(digests[0]));
}

TEST(TagKeys, RefineByValueAndByParticles) {
    const auto cells = [](const std::string& settings) {
        Drifter run("amr.buffer = 0\ntime.max_steps = 0\n" + settings);
        run.sim.after_initialise = [&] {
            run.drop(3, 0.81);
            run.drop(2, 0.6);
        };
        run.sim.run();
        return run.sim.summary().cells;
    };
    using testing::ElementsAre;
    EXPECT_THAT(cells("tag.u.above = 2"), ElementsAre(32));
    EXPECT_THAT(cells("tag.u.above = -1 2"), ElementsAre(32, 64));
    EXPECT_THAT(cells("tag.u.above = 2\ntag.u.below = 2"), ElementsAre(32, 64, 128));
    EXPECT_THAT(cells("tag.u.above = 2\ntag.dust.count = 2 3"), ElementsAre(32, 4));
    EXPECT_THAT(cells("tag.u.above = 2\ntag.dust.count = 1"), ElementsAre(32, testing::_, 8));
    EXPECT_THAT(refusal([&] { cells("tag.u.above = none"); }), mentions("tags no cells"));
    EXPECT_THAT(refusal([&] { cells("tag.v.above = 1"); }), mentions("tag.v.above", "unknown key"));
    EXPECT_THAT(refusal([&] { cells("tag.u.curvature = 2"); }), mentions("tag.u.curvature"));
    EXPECT_THAT(refusal([] { Drifter("", {{"u.abvoe", {1}}}).sim.run(); }), mentions("'tag.u.abvoe'"));
}

std::string contents(const std::string& path) {
    runtime().ranks().barrier();
    std::ifstream file(path);
    return {std::istreambuf_iterator<char>(file), {}};
}

TEST(History, IsThatOfAnUnbrokenRunAfterRestarts) {
    if (!ASHLAR_HAS_HDF5) GTEST_SKIP() << "no checkpoints";
    const std::string folder = scratch_folder();
    const auto run = [&](const std::string& name, const std::string& settings) {
        Drifter drifter("output.history_every = 2\noutput.dir = " + folder + name + '\n' + settings);
        drifter.sim.record("advances", [&] { return drifter.advances; });
        drifter.sim.run();
        return contents(folder + name + "/history.csv");
    };
    const std::string whole = run("/whole", "time.max_steps = 7");
    EXPECT_EQ(whole, "step,time,advances\n0,0,0\n2,0.125,14\n4,0.25,28\n6,0.375,42\n7,0.4375,49\n");

    run("/chain", "time.max_steps = 3\ncheckpoint.every = 2");
    run("/chain", "time.max_steps = 6\nrestart = latest");
    runtime().ranks().barrier();
    if (runtime().ranks().is_root())
        std::ofstream(folder + "/chain/history.csv", std::ios::app) << "1";  // as if killed
    if (runtime().ranks().is_root()) std::filesystem::create_symlink(folder + "/chain/chk000003", folder + "/link");
    runtime().ranks().barrier();
    EXPECT_EQ(run("/chain", "time.max_steps = 7\nrestart = " + folder + "/link"), whole);
    EXPECT_EQ(run("/elsewhere", "time.max_steps = 7\nrestart = " + folder + "/chain/chk000002/"), whole);

    EXPECT_THAT(run("/chain", "time.max_steps = 5\nrestart = " + folder + "/chain/chk000002\noutput.probes = 0.325"),
                testing::StartsWith("step,time,advances,u_at_0p325\n2,0.125,14,0.99"));
    EXPECT_EQ(contents(folder + "/chain/history-before-2.csv"), whole.substr(0, whole.find("4,0.25")));
    EXPECT_THAT(refusal([&] { run("/bad", "output.probes = 2"); }), mentions("output.probes", "outside"));
}

TEST(History, HasNoHeadingThatASpreadsheetWouldCompute) {
    const std::string folder = scratch_folder();
    Drifter run("time.max_steps = 0\noutput.history_every = 1\noutput.probes = 0.5\noutput.dir = " + folder);
    run.sim.declare_field({.name = "-v"});
    run.sim.record("-1-2", [] { return -3.0; });
    run.sim.run();
    EXPECT_THAT(contents(folder + "/history.csv"),
                testing::StartsWith("step,time,minus_1_2,u_at_0p5,minus_v_at_0p5\n0,0,-3,"));
}

TEST(Names, ThatCouldBreakAFileAreRefusedWhereverTheyAreGiven) {
    Drifter run("");
    const std::vector<std::function<void(const std::string&)>> uses{
        [&](const std::string& name) { run.sim.declare_field({.name = name}); },
        [&](const std::string& name) { run.sim.declare_field({.name = "v", .component_names = {name}}); },
        [&](const std::string& name) { run.sim.declare_face_vector({.name = name}); },
        [&](const std::string& name) { run.sim.derive({.name = name}, [](const Level&, Field<double>&) {}); },
        [&](const std::string& name) { run.sim.declare_species({.name = name}); },
        [&](const std::string& name) { run.dust.add_attribute(name); },
        [&](const std::string& name) { run.sim.declare_value(name, 0); },
        [&](const std::string& name) { run.sim.record(name, [] { return 0.0; }); },
        [&](const std::string& name) { run.sim.report(name, 0); }};
    for (const auto& use : uses)
        for (const char* name : {"a\nb", "a b", "a,b", "a\"b", "a\\", "../a", "=a", "+a", "-SUM(a)", "@a", "\xC3\xA9"})
            EXPECT_THAT(refusal([&] { use(name); }), mentions(name, "cannot name")) << &use - uses.data();
}

TEST(Help, IsGivenForAFieldThatReliesOnPeriodicSides) {
    const std::array<const char*, 2> arguments{"waves", "--help"};
    Inputs inputs = read_inputs(runtime().ranks(), 2, arguments.data());
    Simulation sim(runtime(), inputs);
    sim.declare_field({.name = "u", .ghosts = 1});
    EXPECT_THROW(sim.start(), HelpRequest);
}

}  // namespace
}  // namespace ashlar::test
