#include <filesystem>

#include "ashlar/base/inputs.hpp"
#include "ashlar/io/stored_state.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/measures.hpp"
#include "ashlar/sim/simulation.hpp"
#include "support/hierarchies.hpp"

namespace ashlar::test {
namespace {

// A field that is everywhere the elapsed time, on levels that close in on the middle of a line.
struct Clock {
    explicit Clock(const std::string& settings, double dt = 0.1)
        : inputs("mesh.cells = 16\n" + settings),
          sim(runtime(), inputs, {.time = {.cfl = 1}, .output = {.dir = "", .quiet = true}}),
          elapsed(sim.declare_field({.name = "elapsed", .ghosts = 2, .boundaries = neumann()})) {
        sim.initialise = [this](const Level& level) { start = level.time; };
        sim.tag = tagger([](const Level& level, Index cell) { return cell.x == level.geometry.domain().hi.x / 2; });
        sim.stable_step = [dt](const Level& level) { return dt * 16 * level.geometry.spacing().x; };
        sim.advance = [this](const Level& level) { tick(level); };
    }

    void tick(const Level& level) { fill(elapsed[level], level.time - start); }
    std::string refusal_to_run() {
        return refusal([&] { sim.run(); });
    }

    Inputs inputs;
    Simulation sim;
    AmrField<double>& elapsed;
    double start = 0;
};

TEST(TimeLoop, KeepsSevenLevelsInStepFarFromTimeZero) {
    Clock clock("amr.max_level = 6\ntime.start = 1e6\ntime.stop = 2e6\ntime.max_steps = 5");
    constexpr double last_place_of_the_clock = 0x1p-33;
    clock.sim.advance = [&](const Level& level) {
        const Field<double>& old = clock.elapsed.old(level);
        for (int box = 0; box < level.layout.local_count(); ++box) {
            const HostBox<double> host = old.to_host(box);
            for_each_stored(old, box, [&](const Stored& at) {
                EXPECT_NEAR(host(at.point), level.old_time - 1e6, last_place_of_the_clock);
            });
        }
        clock.tick(level);
    };
    clock.sim.after_step = [&] {
        const Hierarchy& levels = clock.sim.hierarchy();
        EXPECT_EQ(levels.level_count(), 7);
        for (const Level& level : levels.levels()) {
            EXPECT_EQ(level.time, levels[0].time);
            EXPECT_EQ(level.steps, levels[0].steps << level.number);
        }
    };
    clock.sim.run();
    EXPECT_NEAR(clock.sim.summary().time, 1e6 + 0.5, 5 * last_place_of_the_clock);
}

TEST(TimeLoop, PlotsTheChosenFieldsAndDerivesOnlyThose) {
    const std::string folder = scratch_folder();
    Clock clock(
        "amr.max_level = 1\ntime.max_steps = 3\noutput.plot_every = 2\noutput.fields = twice hidden\noutput.dir = " +
        folder);
    clock.sim.declare_field<int>({.name = "hidden", .evolves = false, .plotted = false});
    clock.sim.derive({.name = "unused"}, [](const Level&, Field<double>&) { ADD_FAILURE() << "nothing shows it"; });
    int calls = 0;
    clock.sim.derive({.name = "twice"}, [&](const Level& level, Field<double>& twice) {
        EXPECT_EQ(clock.elapsed[level].fresh_ghosts().x, 2);
        fill(twice, 2 * norm_max(clock.elapsed[level]));
        ++calls;
    });
    EXPECT_THAT(refusal([&] { clock.sim.declare_field({.name = "twice"}); }), mentions("declared twice"));
    clock.sim.run();
    EXPECT_EQ(calls, 3 * 2);

    const StoredState plot(folder + "/plt000002");
    EXPECT_THAT(plot.contents().components, testing::ElementsAre(testing::Field(&StoredComponent::name, "hidden"),
                                                                 testing::Field(&StoredComponent::name, "twice")));
    EXPECT_EQ(plot.read(1, 1, {0, {31, 0, 0}})({15, 0, 0}), 0.4);
}

TEST(TimeLoop, FinishesThePlotInHandWhenAFieldGoesWrong) {
    const WithoutTraps nans;
    const std::string folder = scratch_folder();
    Clock clock("output.plot_every = 1\noutput.overlap = 1\noutput.dir = " + folder);
    clock.sim.advance = [&](const Level& level) { fill(clock.elapsed[level], level.steps < 3 ? 1.0 : HUGE_VAL); };
    EXPECT_THAT(clock.refusal_to_run(), mentions("after step 3"));
    EXPECT_EQ(StoredState(folder + "/plt000002").read(0, 0, {0, 0})(0), 1);
}

TEST(TimeLoop, LosesNoCheckpointToAFailedPlot) {
    if (!ASHLAR_HAS_HDF5) GTEST_SKIP();
    const std::string folder = scratch_folder();
    Clock clock("checkpoint.every = 2\noutput.plot_every = 2\noutput.precision = single\noutput.dir = " + folder);
    clock.sim.advance = [&](const Level& level) { fill(clock.elapsed[level], 1e300); };
    EXPECT_THAT(clock.refusal_to_run(), mentions("plt000002' was not written"));
    EXPECT_EQ(StoredState(folder + "/chk000002").read(0, 0, {0, 0})(0), 1e300);
}

TEST(TimeLoop, RestartsWithItsValuesAndWithoutInitialising) {
    if (!ASHLAR_HAS_HDF5) GTEST_SKIP();
    const std::string settings = "checkpoint.every = 9\nrestart = latest\noutput.dir = " + scratch_folder();
    std::string calls;
    for (const int steps : {2, 5, 4}) {
        Clock clock(settings + "\ntime.max_steps = " + std::to_string(steps));
        int& ticks = clock.sim.declare_value("ticks", 0);
        clock.sim.after_initialise = [&] { calls += "initialised "; };
        clock.sim.after_restart = [&] { calls += "restarted at " + std::to_string(ticks) + ' '; };
        clock.sim.after_step = [&] { ++ticks; };
        clock.sim.run();
        EXPECT_EQ(ticks, clock.sim.summary().steps);
    }
    EXPECT_EQ(calls, "initialised restarted at 2 restarted at 5 ");
    EXPECT_THAT(refusal([] { Clock("checkpoint.every = 1"); }), mentions("checkpoint.every", "output.dir"));
}

TEST(TimeLoop, CallsTheSchemeInOrder) {
    const auto calls_with = [](const std::string& settings) {
        Clock clock("amr.max_level = 2\n" + settings);
        clock.sim.start();
        std::string calls;
        const auto noted = [&](const char* kind, const auto& call) {
            return [&calls, kind, call](const Level& level, auto&... rest) {
                calls += kind + std::to_string(level.number) + " ";
                if (call) call(level, rest...);
            };
        };
        clock.sim.tag = noted("tag", clock.sim.tag);
        clock.sim.advance = noted("", clock.sim.advance);
        clock.sim.after_synchronise = noted("sync", clock.sim.after_synchronise);
        clock.sim.after_step = [&] { calls += "| "; };
        clock.sim.run();
        return calls;
    };
    EXPECT_EQ(calls_with("time.max_steps = 1\namr.regrid_every = 1"), "0 1 2 2 sync1 tag1 1 2 2 sync1 sync0 | ");
    EXPECT_EQ(calls_with("time.max_steps = 2"),
              "0 1 2 2 sync1 1 2 2 sync1 sync0 | tag1 0 1 2 2 sync1 1 2 2 sync1 sync0 | ");
    EXPECT_EQ(calls_with("time.max_steps = 3\namr.subcycle = 0"),
              "0 1 2 sync1 sync0 | 0 1 2 sync1 sync0 | tag0 tag1 0 1 2 sync1 sync0 | ");
}

TEST(TimeLoop, EndsAtTheStopTimeWithNoSliverOfAStep) {
    Clock clock("time.stop = 1");
    clock.sim.run();
    EXPECT_EQ(clock.sim.summary().steps, 10);
    EXPECT_EQ(clock.sim.summary().time, 1);
    EXPECT_EQ(clock.sim.summary().cell_updates, 160);
    EXPECT_THAT(clock.refusal_to_run(), mentions("its end already"));
}

TEST(TimeLoop, LeavesNoSliverWhereTheClockIsCoarse) {
    const auto steps = [](const std::string& settings, double dt) {
        Clock clock("amr.max_level = 3\n" + settings, dt);
        clock.sim.run();
        return clock.sim.summary().steps;
    };
    EXPECT_EQ(steps("time.start = 1e6\ntime.stop = 1000001", 0.1), 10);
    EXPECT_EQ(steps("time.start = 1e11\ntime.stop = 100000000000.30004", 0.1), 4);
    EXPECT_EQ(steps("time.start = 1000000.2\ntime.stop = 1000000.202\noutput.plot_interval = 0.001\n"
                    "output.exact_times = 1\noutput.dir = '" +
                        scratch_folder() + "'",
                    1),
              2);
}

TEST(TimeLoop, PlotsAtTheFirstStepThatReachesEachInterval) {
    const auto plotted = [](const std::string& settings, double dt) {
        const std::string folder = scratch_folder();
        Clock clock(settings + "\noutput.dir = '" + folder + "'", dt);
        clock.sim.run();
        std::vector<int> steps;
        for (int step = 0; step <= clock.sim.summary().steps; ++step)
            if (std::filesystem::exists(folder + "/plt" + std::to_string(1000000 + step).substr(1)))
                steps.push_back(step);
        return steps;
    };
    using testing::ElementsAre;
    EXPECT_THAT(plotted("time.stop = 1.4\noutput.plot_interval = 0.3", 0.2), ElementsAre(0, 2, 3, 5, 6, 7));
    EXPECT_THAT(plotted("time.start = -0.1\ntime.stop = 0.7\noutput.plot_interval = 0.5", 0.2), ElementsAre(0, 3, 4));
    EXPECT_THAT(plotted("time.stop = 0.6\noutput.plot_interval = 0.01", 0.2), ElementsAre(0, 1, 2, 3));
    // Eight steps of 0.1 add up to a little less than 0.8.
    EXPECT_THAT(plotted("output.plot_interval = 0.4", 0.1), ElementsAre(0, 4, 8, 10));
}

TEST(TimeLoop, HidesTheGhostFillOfADerivedFieldFromTheScheme) {
    const auto seen_with = [](const std::string& settings) {
        Clock clock("time.max_steps = 3\n" + settings);
        auto& wall = clock.sim.declare_field({.name = "wall", .ghosts = 1, .boundaries = neumann(), .evolves = false});
        clock.sim.derive({.name = "zero"}, [](const Level&, Field<double>&) {});
        // Ghosts that are up to date as far as the program is concerned, and that a fill would change.
        clock.sim.after_step = [&] {
            fill(wall[0], 1.0);
            for (int box = 0; box < wall[0].layout().local_count(); ++box) {
                HostBox<double> host = wall[0].to_host(box);
                host(host.points().lo) = 7;
                wall[0].from_host(host);
            }
            wall[0].mark_written(wall[0].ghosts());
        };
        std::vector<double> seen;
        clock.sim.stable_step = [&](const Level& level) {
            seen.push_back(clock.elapsed[level].fresh_ghosts().x);
            if (level.steps > 0 && level.layout.local_count() > 0) {
                const HostBox<double> host = wall[level].to_host(0);
                EXPECT_EQ(host(host.points().lo), 7);
            }
            return 0.1;
        };
        clock.sim.run();
        return std::pair(seen, clock.sim.summary().digest);
    };
    EXPECT_EQ(seen_with("output.plot_every = 1\noutput.dir = " + scratch_folder()), seen_with(""));
    if (!ASHLAR_HAS_PNG) return;
    EXPECT_EQ(seen_with("output.image_every = 1\noutput.image_field = zero\noutput.dir = " + scratch_folder()),
              seen_with(""));
}

TEST(TimeLoop, LandsOnEachPlotIntervalIfAskedTo) {
    const std::string folder = scratch_folder();
    Clock clock("time.stop = 0.9\noutput.plot_interval = 0.3\noutput.exact_times = 1\noutput.dir = '" + folder + "'",
                0.2);
    std::vector<double> times;
    clock.sim.after_step = [&] { times.push_back(clock.sim.hierarchy()[0].time); };
    clock.sim.run();
    EXPECT_THAT(times, testing::Pointwise(testing::DoubleEq(), {0.2, 0.3, 0.5, 0.6, 0.8, 0.9}));
    for (int step = 0; step <= 6; ++step)
        EXPECT_EQ(std::filesystem::exists(folder + "/plt00000" + std::to_string(step)), step % 2 == 0) << step;
}

TEST(TimeLoop, NamesTheFieldLevelCellAndStepOfANaN) {
    Clock clock("amr.max_level = 1");
    clock.sim.advance = [&](const Level& level) {
        const bool spoil = level == 1 && level.steps == 6;
        set_values(clock.elapsed[level], [&](const Stored& at) { return spoil && at.point.x == 15 ? NAN : 0; });
    };
    EXPECT_THAT(clock.refusal_to_run(), mentions("'elapsed'", "NaN", "level 1", "cell (15)", "step 3"));
}

TEST(TimeLoop, RefusesAStepThatIsNotPositive) {
    for (const double dt : {0.0, -1.0, double(NAN)})
        EXPECT_THAT(Clock("", dt).refusal_to_run(), mentions("level 0", "step 1", "must be positive"));
    EXPECT_THAT(Clock("time.start = 1e20\ntime.stop = 2e20").refusal_to_run(), mentions("does not advance"));
}

TEST(TimeLoop, RefusesAStepThatRanksDisagreeOn) {
    if (runtime().ranks().size() == 1) GTEST_SKIP();
    EXPECT_THAT(Clock("", 1 + runtime().ranks().rank()).refusal_to_run(), mentions("ranks disagree", "reduce_min"));
}

TEST(TimeLoop, KeepsAFieldThatDoesNotEvolveAndRefusesOneThatWasForgotten) {
    Clock keeps("amr.max_level = 1");
    auto& kind = keeps.sim.declare_field<int>({.name = "kind", .evolves = false});
    keeps.sim.initialise = [&](const Level& level) { fill(kind[level], 7); };
    keeps.sim.run();
    EXPECT_EQ(minimum(kind[1]), 7);

    Clock forgets("");
    forgets.sim.declare_field({.name = "forgotten"});
    EXPECT_THAT(forgets.refusal_to_run(), mentions("did not write field 'forgotten'", "evolves"));
}

TEST(Simulation, RefusesAnIncompleteScheme) {
    const auto without = [](auto member, const std::string& settings = "") {
        Clock clock(settings);
        clock.sim.*member = nullptr;
        return clock.refusal_to_run();
    };
    EXPECT_THAT(without(&Scheme::stable_step), mentions("stable_step"));
    EXPECT_THAT(without(&Scheme::advance), mentions("advance_all"));
    EXPECT_THAT(without(&Scheme::tag, "amr.max_level = 1"), mentions("amr.max_level", "tags no cells"));
    EXPECT_THAT(refusal([] { Clock("").sim.declare_field({.name = "elapsed"}); }), mentions("declared twice"));
    EXPECT_THAT(refusal([] { Clock("").sim.declare_field({.name = "bare", .ghosts = 1}); }),
                mentions("'bare'", "no boundary"));
    EXPECT_THAT(refusal([] { Clock("").sim.report("steps", 1); }), mentions("'steps' cannot name a figure"));
}

}  // namespace
}  // namespace ashlar::test
