#include "ashlar/amr/runge_kutta.hpp"

#include "ashlar/amr/fluxes.hpp"
#include "ashlar/amr/integral.hpp"
#include "support/hierarchies.hpp"

namespace ashlar::test {
namespace {

void step(Hierarchy& hierarchy, int level, double end, RungeKutta& stepper,
          const std::function<void(const Stage&)>& rates) {
    const double start = hierarchy[level].time;
    hierarchy.begin_step(level, end);
    stepper.step(hierarchy[level], rates);
    if (level + 1 == hierarchy.level_count()) return;
    step(hierarchy, level + 1, (start + end) / 2, stepper, rates);
    step(hierarchy, level + 1, end, stepper, rates);
    hierarchy.synchronise(level);
}

struct Riccati {
    double time;
    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> rate, View<const double> u) const {
        rate(i, j, k) = -(1 + 2 * time) * square(u(i, j, k));
    }
};

struct Errors {
    double solution;
    double ghosts = 0;  ///< against the valid cells of the same stage
};

// Uniform in space, so that all error is that of time. The solution is 1 / (1 + t + t^2).
Errors errors_of(int order, int steps) {
    Hierarchy hierarchy(runtime(), Geometry({.cells = {16}, .periodic = {true}}),
                        {.max_level = 1, .fixed = {{1, {{{0.25}, {0.5}}}}}});
    AmrField<double> u(hierarchy, {.name = "u", .ghosts = 1, .interpolation = Interpolation::constant});
    RungeKutta stepper({&u}, order);
    const auto exact = [](double time) { return 1 / (1 + time + time * time); };
    Errors errors{};
    hierarchy.build([&](const Level& level) { set_values(u[level], [](const Stored&) { return 1; }); });
    for (int n = 1; n <= steps; ++n) {
        step(hierarchy, 0, 0.5 * n / steps, stepper, [&](const Stage& stage) {
            for_each_cell("rate", writes(stage.rate(u)), reads(stage.values(u)), Riccati{stage.time});
            // In the first step the levels start alike, so this is a local error.
            for (int box = 0; n == 1 && box < stage.level.layout.local_count(); ++box) {
                const HostBox<double> values = stage.values(u).to_host(box);
                errors.ghosts = std::max(
                    errors.ghosts, std::abs(values(values.points().lo) - values(values.points().lo + Index::unit(0))));
            }
        });
    }
    errors.solution = std::abs(Gathered(u[1])({12, 0, 0}) - exact(0.5));
    errors.ghosts = std::ranges::max(runtime().ranks().all_gather(std::vector{errors.ghosts}));
    return errors;
}

TEST(RungeKutta, HasItsOrderInTheSolutionAndInTheGhostsOfEachStage) {
    for (const int order : {2, 3, 4}) {
        const Errors coarse = errors_of(order, 16);
        const Errors fine = errors_of(order, 32);
        EXPECT_NEAR(std::log2(coarse.solution / fine.solution), order, 0.2);
        EXPECT_GT(std::log2(coarse.ghosts / fine.ghosts), order - 0.2) << coarse.ghosts;
    }
}

struct Carry {
    ASHLAR_INLINE std::array<double, 2> operator()(int i, int j, int k, int axis, View<const double> u) const {
        const Index below = Index(i, j, k) - Index::unit(axis);
        return {u(below, 0) * u(below, 1), -(1 + axis) * u(i, j, k, 1)};
    }
};

TEST(RungeKutta, ConservesAcrossLevelsCountingWhatLeaves) {
    for (int trial = 0; trial < 9; ++trial) {
        Dice dice(trial);
        Hierarchy hierarchy(runtime(), random_geometry(dice, 6), random_settings(dice, 2));
        AmrField<double> u(hierarchy, {.name = "u", .components = 2, .ghosts = 1, .boundaries = Boundary::fixed(3)});
        const std::vector<double>& outflow = u.track_outflow();
        RungeKutta stepper({&u}, 2 + trial % 3);
        hierarchy.build(
            [&](const Level& level) {
                set_values(u[level], [&](const Stored& at) { return noise(at.point, at.component); });
            },
            tagger(random_tags(trial, 1)));
        const std::array before{integral(u, 0), integral(u, 1)};
        for (int n = 1; n <= 2; ++n) {
            step(hierarchy, 0, 1e-3 * n, stepper, [&](const Stage& stage) {
                apply_fluxes("carry", u, stage, reads(stage.values(u), Reach{1}), Carry{});
            });
            hierarchy.regrid(0, tagger(random_tags(trial + n, 1)));
        }
        for (int n = 0; n < 2; ++n) {
            EXPECT_NEAR(integral(u, n) + outflow[n], before[n], 1e-14 * before[n]) << "trial " << trial;
            EXPECT_EQ(outflow[n] != 0, hierarchy[0].geometry.periodic() != hierarchy[0].geometry.active());
        }
    }
}

TEST(RungeKutta, RefusesMisuse) {
    Hierarchy hierarchy(runtime(), Geometry({.cells = {16}}), {.max_level = 1, .fixed = {{1, {{{0.25}, {0.5}}}}}});
    AmrField<double> u(hierarchy, {.name = "u", .ghosts = 1, .boundaries = neumann()});
    AmrField<double> other(hierarchy, {.name = "other", .evolves = false});
    hierarchy.build({});
    EXPECT_THAT(refusal([&] { RungeKutta({&u}, 5); }), mentions("order 5"));
    EXPECT_THAT(refusal([&] { RungeKutta({&other}, 2); }), mentions("'other' does not evolve"));
    RungeKutta stepper({&u}, 2);
    const auto refusal_of = [&](int level, const std::function<void(const Stage&)>& rates) {
        return refusal([&] { stepper.step(hierarchy[level], rates); });
    };
    EXPECT_THAT(refusal_of(0, {}), mentions("begin a step"));
    hierarchy.begin_step(0, 1);
    EXPECT_THAT(refusal_of(0, [](const Stage&) {}), mentions("did not set the rate of field 'u'"));
    EXPECT_THAT(refusal_of(0, [&](const Stage& stage) { static_cast<void>(stage.rate(other)); }),
                mentions("'other' is not among"));
}

}  // namespace
}  // namespace ashlar::test
