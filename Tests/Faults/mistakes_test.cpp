// A program's own mistakes are refused by name in every build, and the checks leave a right program alone.

#include "small_run.hpp"

namespace ashlar::test {
namespace {

// Sets a component to `value`, except in one cell.
template <class T>
struct SetComponent {
    int component;
    T value;
    Index skipped = -1;

    ASHLAR_INLINE void operator()(int i, int j, int k, View<T> u) const {
        if (Index(i, j, k) != skipped) u(i, j, k, component) = value;
    }
};

template <class T>
struct Smooth {
    int distance;

    ASHLAR_INLINE void operator()(int i, int j, int k, View<const T> u, View<T> v) const {
        v(i, j, k) = (u(i, j - distance, k) + u(i, j + distance, k)) / 2;
    }
};

struct Neighbour {
    ASHLAR_INLINE double operator()(int i, int j, int k, View<const double> u) const { return u(i + 1, j, k); }
};

FieldSpec pair() { return {.name = "u", .components = 2, .component_names = {"a", "passive"}}; }
FieldSpec with_two_ghosts() { return {.name = "u", .ghosts = 2, .boundaries = neumann()}; }

template <class T>
void expect_unwritten_values_to_be_refused() {
    SmallRun component;
    auto& u = component.sim.declare_field<T>(pair());
    component.sim.advance = [&](const Level& level) { for_each_cell("set", writes(u[level]), SetComponent<T>{0, 1}); };
    EXPECT_THAT(component.refusal_to_run(), mentions("level 0 did not write field 'u', component 'passive'"));

    SmallRun face;
    auto& v = face.sim.declare_field<T>({.name = "v", .centring = Centring::face(0)});
    face.sim.advance = [&](const Level& level) {
        for_each_cell("set", writes(v[level]), SetComponent<T>{0, 1, {16, 11, 0}});
    };
    EXPECT_THAT(face.refusal_to_run(), mentions("did not write field 'v' at (16, 11, 0)"));

    SmallRun on_host;
    auto& w = on_host.sim.declare_field<T>(pair());
    on_host.sim.advance = [&](const Level& level) {
        for_each_host_tile("set", writes(w[level]), [](const Box& points, HostArray<T> values) {
            for_each_point(points, [&](Index at) { values(at.x, at.y, at.z, 1) = 1; });
        });
    };
    EXPECT_THAT(on_host.refusal_to_run(), mentions("did not write field 'u', component 'a'"));
}

TEST(UnwrittenValues, AreRefusedInEveryTypeOfField) {
    expect_unwritten_values_to_be_refused<double>();
    expect_unwritten_values_to_be_refused<float>();
    expect_unwritten_values_to_be_refused<int>();
}

// Has `advance` write component 1 of a new field only when `remembers` says so.
void forget_unless(SmallRun& run, const std::function<bool(const Level&)>& remembers) {
    run.sim.advance = [&u = run.sim.declare_field(pair()), remembers](const Level& level) {
        for_each_cell("set", writes(u[level]), SetComponent<double>{0, 1});
        if (remembers(level)) for_each_cell("set", updates(u[level]), SetComponent<double>{1, 7});
    };
}

TEST(UnwrittenValues, AreRefusedOnALevelThatAppearsLater) {
    for (const char* subcycle : {"0", "1"}) {
        SmallRun run(std::string("amr.max_level = 1\namr.subcycle = ") + subcycle);
        run.refine_when([](const Level& level) { return level.steps >= 2; });
        forget_unless(run, [](const Level& level) { return level.number == 0; });
        EXPECT_THAT(run.refusal_to_run(), mentions("level 1 did not write", "'passive'"));
        EXPECT_EQ(run.sim.hierarchy()[0].steps, 3);
    }
}

TEST(UnwrittenValues, AreRefusedWhenTheFirstStepIsRedone) {
    SmallRun run("time.max_retries = 1");
    forget_unless(run, [](const Level& level) {
        if (level.dt() == 0.25) throw StepRejected("too long");
        return false;
    });
    EXPECT_THAT(run.refusal_to_run(), mentions("did not write", "'passive'"));
}

TEST(UnwrittenValues, AreRefusedAfterARestart) {
    if (!ASHLAR_HAS_HDF5) GTEST_SKIP() << "no checkpoints";
    const std::string settings = "restart = latest\ncheckpoint.every = 2\noutput.dir = " + scratch_folder();
    for (const bool is_restart : {false, true}) {
        SmallRun run(settings + (is_restart ? "" : "\ntime.max_steps = 2"));
        forget_unless(run, [&](const Level& /*level*/) { return !is_restart; });
        EXPECT_THAT(run.refusal_to_run(), mentions(is_restart ? "did not write" : no_refusal()));
        EXPECT_EQ(run.sim.hierarchy()[0].steps, is_restart ? 3 : 2);
    }
}

TEST(UnwrittenValues, AreRefusedInTheRateOfAStage) {
    SmallRun run;
    auto& u = run.sim.declare_field(pair());
    RungeKutta stepper({&u}, 2);
    run.sim.advance = [&](const Level& level) {
        stepper.step(level, [&](const Stage& stage) {
            for_each_cell("set", writes(stage.rate(u)), SetComponent<double>{0, 1});
        });
    };
    EXPECT_THAT(run.refusal_to_run(), mentions("did not set the rate of field 'u', component 'passive'"));
}

TEST(UnwrittenValues, AreRefusedInAProgramsOwnTimeLoop) {
    Hierarchy hierarchy(runtime(), Geometry({.cells = {16, 16}}));
    AmrField<double> u(hierarchy, pair());
    hierarchy.build({});
    hierarchy.begin_step(0, 1);
    for_each_cell("set", writes(u[0]), SetComponent<double>{0, 1});
    EXPECT_THAT(refusal([&] { hierarchy.begin_step(0, 2); }), mentions("did not write", "'passive'"));
}

TEST(UnwrittenValues, AreAllowedWhereAveragingDownReplacesThem) {
    SmallRun run("amr.max_level = 1\namr.subcycle = 0");
    run.refine_when([](const Level& /*level*/) { return true; });
    forget_unless(run, [](const Level& level) { return level.number == 1; });
    EXPECT_EQ(run.refusal_to_run(), no_refusal());
}

// Copies a field to a temporary, forgets to fill its ghosts, and gives it to `use`.
template <class T>
std::string refusal_to_use_stale_ghosts(const std::function<void(const Field<T>&, Field<T>&)>& use, int on_level = 0) {
    SmallRun run("amr.max_level = 1");
    run.refine_when([](const Level& level) { return level.steps >= 2; });
    auto& u = run.sim.declare_field<T>(with_two_ghosts());
    run.sim.advance = [&](const Level& level) {
        Field<T> stale(level.layout, {.name = "stale", .ghosts = 2});
        copy(u.old(level), stale);
        copy(stale, u[level]);
        if (level.number == on_level) use(stale, u[level]);
    };
    return run.refusal_to_run();
}

template <class T>
void expect_stale_ghosts_to_be_refused(int on_level) {
    const auto smooth = [](const Field<T>& from, Field<T>& to) {
        for_each_cell("smooth", reads(from), writes(to), Smooth<T>{2});
    };
    const std::string refused = refusal_to_use_stale_ghosts<T>(smooth, on_level);
    // NVIDIA's single-precision arithmetic drops the payload of a NaN, which is then found after the step.
    if (gpu_build && std::is_same_v<T, float> && refused.find("is NaN") != std::string::npos) return;
    EXPECT_THAT(refused, mentions("kernel 'smooth'", "'stale'", "Reach"));
}

TEST(StaleGhosts, AreRefusedInEveryTypeOfFieldAndOnALevelThatAppearsLater) {
    for (const int level : {0, 1}) {
        expect_stale_ghosts_to_be_refused<double>(level);
        expect_stale_ghosts_to_be_refused<float>(level);
        expect_stale_ghosts_to_be_refused<int>(level);
    }
}

TEST(StaleGhosts, AreRefusedInReductions) {
    const WithoutTraps nans;
    const auto sum = [](const Field<>& from, Field<>& /*to*/) { reduce_sum("edge", reads(from), Neighbour{}); };
    const auto most = [](const Field<>& from, Field<>& /*to*/) { reduce_max("edge", reads(from), Neighbour{}); };
    EXPECT_THAT(refusal_to_use_stale_ghosts<double>(sum), mentions("kernel 'edge'", "'stale'", "Reach"));
    EXPECT_THAT(refusal_to_use_stale_ghosts<double>(most), mentions("kernel 'edge'", "'stale'", "Reach"));
}

TEST(StaleGhosts, AreRefusedInARoutineOnTheHost) {
    const auto shift = [](const Field<>& from, Field<>& to) {
        for_each_host_box("shift", reads(from), writes(to),
                          [](const Box& points, HostArray<const double> u, HostArray<double> v) {
                              for_each_point(points, [&](Index at) { v(at.x, at.y, at.z) = u(at.x, at.y + 2, at.z); });
                          });
    };
    EXPECT_THAT(refusal_to_use_stale_ghosts<double>(shift), mentions("kernel 'shift'", "'stale'", "Reach"));
}

TEST(StaleGhosts, KeepTheirValuesThroughTheCheck) {
    SmallRun run("time.max_steps = 1");
    auto& u = run.sim.declare_field({.name = "u"});
    run.sim.advance = [&](const Level& level) {
        Field<double> walled(level.layout, {.name = "walled", .ghosts = 1, .boundaries = Boundary::untouched()});
        fill(walled, 3);
        for_each_cell("copy", reads(walled), writes(u[level]), Smooth<double>{0});
        fill_ghosts(walled);
        for_each_cell("smooth", reads(walled, Reach{1}), writes(u[level]), Smooth<double>{1});
    };
    EXPECT_EQ(run.refusal_to_run(), no_refusal());
    EXPECT_EQ(sum(u[0]), 3 * 256);
}

TEST(StaleGhosts, AreNotBlamedForAProgramsOwnNaN) {
    const WithoutTraps nans;
    const auto spoil = [](const Field<>& from, Field<>& /*to*/) {
        Field<double> one(from.layout(), with_two_ghosts());
        Field<double> other(from.layout(), with_two_ghosts());
        fill(one, NAN);
        for_each_cell("copy", reads(one), writes(other), Smooth<double>{0});
        EXPECT_TRUE(std::isnan(maximum(other)));
    };
    EXPECT_EQ(refusal_to_use_stale_ghosts<double>(spoil), no_refusal());
}

// Counts through all large integers in steps of 200, and so meets values that look like poison.
struct CountUp {
    ASHLAR_INLINE void operator()(int i, int j, int k, View<const int> u, View<int> v) const {
        v(i, j, k) = u(i, j, k) + 93'800'000 + 200 * (i + 16 * j);
    }
};

TEST(StaleGhosts, AreNotBlamedForLargeIntegers) {
    const auto count = [](const Field<int>& from, Field<int>& to) {
        for_each_cell("count", reads(from), writes(to), CountUp{});
    };
    EXPECT_EQ(refusal_to_use_stale_ghosts<int>(count), no_refusal());
}

TEST(FirstStepChecks, LaunchNothingInLaterSteps) {
    const auto launches_of_checks = [](int steps) {
        const Runtime own(runtime().ranks());
        own.start_profile();
        Hierarchy hierarchy(own, Geometry({.cells = {64, 64}}));
        AmrField<double> u(hierarchy, with_two_ghosts());
        hierarchy.build({});
        for (int step = 1; step <= steps; ++step) {
            hierarchy.begin_step(0, step);
            fill(u[0], 1);
            for_each_cell("set", updates(u[0]), SetComponent<double>{0, 1});
        }
        std::int64_t calls = 0;
        for (const ProfileEntry& entry : own.profile())
            if (entry.label.ends_with("poison")) calls += entry.calls;
        return runtime().ranks().sum(calls);
    };
    EXPECT_GT(launches_of_checks(2), 0);
    EXPECT_EQ(launches_of_checks(9), launches_of_checks(2));
}

TEST(CheckedBuild, RefusesAShortReachAndAStencilInPlace) {
    if (!checked_build) GTEST_SKIP() << "only a checked build looks";
    Field<double> u(Layout(runtime(), Geometry({.cells = {64, 64}})), with_two_ghosts());
    Field<double> v(u.layout(), {.name = "v"});
    fill_ghosts(u);
    EXPECT_THAT(refusal([&] { for_each_cell("short", reads(u, Reach{1}), writes(v), Smooth<double>{2}); }),
                mentions("kernel 'short' touched 'u'", "Reach"));
    EXPECT_THAT(refusal([&] { reduce_sum("in place", updates(u), Neighbour{}); }),
                mentions("kernel 'in place' touched 'u'"));
}

TEST(DeclaredValues, ThatDifferBetweenRanksAreRefusedWithinTenSteps) {
    const Communicator& ranks = runtime().ranks();
    for (const bool is_reduced : {true, false}) {
        SmallRun run("time.stop = 2.75");
        run.sim.declare_value("first", std::string("same"));
        auto& lost = run.sim.declare_value("lost", std::vector<double>(2));
        run.sim.declare_value("other", 1);
        run.sim.advance = [&](const Level& /*level*/) { lost[1] += ranks.rank(); };
        run.sim.after_step = [&] { lost[1] = is_reduced ? ranks.sum(lost[1]) : lost[1]; };
        EXPECT_THAT(
            run.refusal_to_run(),
            mentions(is_reduced || ranks.size() == 1 ? no_refusal() : "value 'lost' differs between ranks 0 and 1"));
    }
}

TEST(DeclaredValues, ThatDifferBetweenRanksAreNeverSaved) {
    if (!ASHLAR_HAS_HDF5 || runtime().ranks().size() == 1) GTEST_SKIP() << "it needs checkpoints and several ranks";
    SmallRun run("time.max_steps = 1\ncheckpoint.every = 1\noutput.dir = " + scratch_folder());
    int& count = run.sim.declare_value("count", 0);
    run.sim.after_step = [&] { count = runtime().ranks().rank(); };
    EXPECT_THAT(run.refusal_to_run(), mentions("was not written", "value 'count' differs"));
}

TEST(StepRejected, OnSomeRanksOnlyIsRefusedOnAll) {
    const Communicator& ranks = runtime().ranks();
    if (ranks.size() == 1) GTEST_SKIP() << "it needs several ranks";
    for (const int culprit : {0, ranks.size() - 1}) {
        SmallRun run("time.max_retries = 3");
        run.sim.advance = [&](const Level& level) {
            if (level.steps == 3 && ranks.rank() == culprit) throw StepRejected("a local worry");
        };
        EXPECT_THAT(run.refusal_to_run(), mentions("step 3", "on rank " + std::to_string(culprit), "a local worry",
                                                   "only 1 of", "StepRejected"));
    }
}

TEST(StepRejected, MayHaveAnotherReasonOnEachRank) {
    SmallRun run("time.max_retries = 1\ntime.max_steps = 2");
    run.sim.advance = [&](const Level& level) {
        if (level.dt() == 0.25) throw StepRejected(std::to_string(runtime().ranks().rank()));
    };
    EXPECT_EQ(run.refusal_to_run(), no_refusal());
    EXPECT_EQ(run.sim.summary().time, 0.25);
}

TEST(Cfl, AboveOneIsRefusedFromInputsAndFromDefaults) {
    const auto refusal_of = [](const char* settings, double fallback) {
        Inputs inputs(settings);
        return refusal([&] { TimeSettings::from_inputs(inputs, {.cfl = fallback}); });
    };
    EXPECT_THAT(refusal_of("time.cfl = 1.01", 0.9), mentions("time.cfl", "1.01", "at most 1"));
    for (const double fallback : {2.0, 0.0, double(NAN)}) {
        const WithoutTraps nans;
        EXPECT_THAT(refusal_of("", fallback), mentions("time.cfl", "default", "at most 1"));
    }
    EXPECT_EQ(refusal_of("time.cfl = 1", 2), no_refusal());
}

}  // namespace
}  // namespace ashlar::test
