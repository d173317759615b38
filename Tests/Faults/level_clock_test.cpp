// What a level's clock gives a program without being asked: the time of its walls, and stamps for random numbers.

#include <set>

#include "small_run.hpp"

namespace ashlar::test {
namespace {

struct TimeOnTheWall {
    ASHLAR_INLINE WallCondition operator()(Wall wall) const { return dirichlet(wall.time); }
};

struct ValueOnTheWall {
    ASHLAR_INLINE double operator()(int i, int j, int k, View<const double> u) const {
        return i == 0 ? (u(-1, j, k) + u(0, j, k)) / 2 : -9;
    }
};

FieldSpec timed_walls(const char* name, bool evolves = true) {
    return {.name = name, .ghosts = 1, .boundaries = wall_condition(TimeOnTheWall{}), .evolves = evolves};
}

double wall_after_fill(const Field<double>& field, std::optional<double> time = {}) {
    fill_ghosts(field, time);
    return reduce_max("wall", reads(field, Reach{1}), ValueOnTheWall{});
}

TEST(FieldTime, IsThatOfTheValuesInAGhostFill) {
    SmallRun run("time.start = 2\ntime.stop = 3\namr.max_level = 1\ntime.max_retries = 1");
    run.refine_when([](const Level& level) { return level.time >= 2.5; });
    auto& u = run.sim.declare_field(timed_walls("u"));
    run.sim.initialise = [&](const Level& level) { EXPECT_EQ(wall_after_fill(u[level]), 2); };
    run.sim.advance = [&](const Level& level) {
        Field<double> temporary(level.layout, u.spec());
        EXPECT_EQ(wall_after_fill(temporary), level.time);
        std::swap(temporary, u[level]);
        EXPECT_EQ(wall_after_fill(u[level]), level.time);
        EXPECT_EQ(wall_after_fill(u[level], 0), 0);
        fill_ghosts({u[level], u.old(level)});
        EXPECT_EQ(reduce_max("wall", reads(u.old(level), Reach{1}), ValueOnTheWall{}), level.old_time);
        EXPECT_EQ(reduce_max("wall", fills(u[level], Reach{1}), ValueOnTheWall{}), level.time);
        if (level.time == 2.25 && level.dt() == 0.25) throw StepRejected("to see the clock go back");
    };
    run.sim.run();
    EXPECT_EQ(wall_after_fill(u[1]), 3);
    EXPECT_EQ(wall_after_fill(Field<double>(Layout(runtime(), u[0].geometry()), u.spec())), 0);
}

TEST(FieldTime, IsThatOfTheValuesInTheSolver) {
    SmallRun run;
    auto& u = run.sim.declare_field(timed_walls("u"));
    const auto& zero = run.sim.declare_field({.name = "zero", .evolves = false});
    run.sim.start();
    const Unknown kept(u[0]);
    run.sim.advance = [&](const Level& level) {
        solve(Poisson{}, kept, zero[0]);
        EXPECT_NEAR(minimum(u[0]), level.time, 1e-8);

        // A constant that equals its walls has no residual. At any other time it would be 2 dt / h^2 = 128 or more.
        Field<double> rest(level.layout, {.name = "rest"});
        residual(Poisson{}, u.old(0), zero[0], rest);
        EXPECT_LT(norm_max(rest), 1e-4);
        ashlar::apply(Poisson{}, u[0], rest);
        EXPECT_LT(norm_max(rest), 1e-4);
    };
    run.sim.run();
    solve(Poisson{}, Unknown(u[0]).at(5), zero[0]);
    EXPECT_NEAR(maximum(u[0]), 5, 1e-8);
}

TEST(FieldTime, IsThatOfTheStageDuringOne) {
    SmallRun run("time.max_steps = 1");
    auto& u = run.sim.declare_field(timed_walls("u"));
    auto& stepped = run.sim.declare_field(timed_walls("stepped"));
    auto& potential = run.sim.declare_field(timed_walls("potential", false));
    RungeKutta stepper({&u}, 3);
    std::vector<double> times;
    run.sim.advance = [&](const Level& level) {
        fill(stepped[level], 0);
        stepper.step(level, [&](const Stage& stage) {
            times.push_back(wall_after_fill(stage.values(u)));
            EXPECT_EQ(wall_after_fill(Field<double>(level.layout, u.spec())), stage.time);
            EXPECT_EQ(wall_after_fill(stepped[level]), level.time);
            fill(stage.rate(u), 0);
            solve(Poisson{}, potential, stage.rate(u));
            EXPECT_NEAR(maximum(potential[0]), stage.time, 1e-8);
        });
        EXPECT_EQ(wall_after_fill(u[level]), level.time);
    };
    run.sim.run();
    EXPECT_THAT(times, testing::ElementsAre(0, 0.25, 0.125));
}

TEST(FieldTime, IsThatOfThePlotInADerivedField) {
    SmallRun run("output.plot_every = 2\noutput.dir = " + scratch_folder());
    std::vector<double> times;
    run.sim.derive(timed_walls("derived"),
                   [&](const Level& /*level*/, Field<double>& field) { times.push_back(wall_after_fill(field)); });
    run.sim.run();
    EXPECT_THAT(times, testing::ElementsAre(0, 0.5, 1));
}

// The stamps of all steps of a run whose finer levels come and go, also within a step of level 0. Those that the levels
// have when it starts and ends are added to `at_rest`.
std::vector<std::int64_t> stamps_of(const std::string& settings, std::vector<std::int64_t>& at_rest) {
    SmallRun run("amr.regrid_every = 1\namr.buffer = 0\namr.ratio = 2 1\ntime.stop = 9\n" + settings);
    run.refine_when([](const Level& level) { return int(level.time * (4 << level)) % 5 != 4 - level.number; });
    std::vector<std::int64_t> stamps;
    run.sim.advance = [&](const Level& level) { stamps.push_back(level.stamp()); };
    const auto note = [&] {
        for (const Level& level : run.sim.hierarchy().levels()) at_rest.push_back(level.stamp());
    };
    run.sim.after_restart = note;
    run.sim.run();
    note();
    return stamps;
}

TEST(Stamps, NeverRepeatAndIgnoreBoxes) {
    std::vector<std::int64_t> unused;
    const std::vector<std::int64_t> stamps = stamps_of("amr.max_level = 3\ntime.max_steps = 12", unused);
    EXPECT_GT(stamps.size(), 40U);
    EXPECT_EQ(std::set(stamps.begin(), stamps.end()).size(), stamps.size());
    EXPECT_EQ(stamps_of("amr.max_level = 3\ntime.max_steps = 12\nmesh.max_box = 8", unused), stamps);

    std::set<std::uint64_t> draws;
    for (const std::int64_t stamp : stamps) draws.insert(Random(1, stamp, 0).bits());
    EXPECT_EQ(draws.size(), stamps.size());
}

TEST(Stamps, GoOnAfterARestartAndWithMoreLevels) {
    if (!ASHLAR_HAS_HDF5) GTEST_SKIP() << "no checkpoints";
    const std::string chained = "restart = latest\ncheckpoint.every = 99\noutput.dir = " + scratch_folder() + '\n';
    std::vector<std::int64_t> saved;
    std::vector<std::int64_t> restored;
    std::vector<std::int64_t> stamps = stamps_of(chained + "amr.max_level = 2\ntime.max_steps = 3", saved);
    const auto append = [&](const std::vector<std::int64_t>& more) {
        stamps.insert(stamps.end(), more.begin(), more.end());
    };
    append(stamps_of(chained + "amr.max_level = 2\ntime.max_steps = 7", restored));
    EXPECT_GT(saved.size(), 1U);
    restored.resize(saved.size());
    EXPECT_EQ(restored, saved);
    EXPECT_EQ(stamps, stamps_of("amr.max_level = 2\ntime.max_steps = 7", saved));

    append(stamps_of(chained + "amr.max_level = 3\ntime.max_steps = 14", restored));
    EXPECT_EQ(std::set(stamps.begin(), stamps.end()).size(), stamps.size());
}

struct Born {
    ASHLAR_INLINE void operator()(MovingParticle /*particle*/, Birth /*birth*/) const {}
};

struct Walk {
    Attribute<double> walked;
    double size;
    std::int64_t stamp;

    ASHLAR_INLINE void operator()(MovingParticle particle) const {
        const double step = size * Random(1, stamp, particle.id()).normal();
        particle[walked] += step;
        particle.move_by({step});
    }
};

struct SquareOf {
    Attribute<double> walked;

    ASHLAR_INLINE double operator()(ConstParticle particle) const { return square(particle[walked]); }
};

// The finer level goes at half time. Level 0 then counts the steps again that it had counted, which as the key of the
// random numbers would give 1.7 times the variance.
TEST(Stamps, GiveABrownianWalkItsVariance) {
    constexpr double diffusivity = 1e-6;
    SmallRun run("time.stop = 4\namr.max_level = 1\nmesh.periodic = 1 1");
    run.refine_when([](const Level& level) { return level.time < 2; });
    Species& dust = run.sim.declare_species({.name = "dust"});
    const auto walked = dust.add_attribute("walked");
    run.sim.after_initialise = [&] { create_particles("create", dust, 8, Born{}); };
    run.sim.advance = [&](const Level& level) {
        for_each_particle("walk", moves(dust, level),
                          Walk{walked, std::sqrt(2 * diffusivity * level.dt()), level.stamp()});
    };
    run.sim.run();
    const auto count = double(dust.tally().present);
    EXPECT_NEAR(reduce_sum("variance", reads(dust), SquareOf{walked}) / count / (2 * diffusivity * 4), 1,
                4 * std::sqrt(2 / count));
}

}  // namespace
}  // namespace ashlar::test
