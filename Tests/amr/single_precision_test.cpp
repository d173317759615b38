// Fields of floats pass between levels as fields of doubles do, to their own precision.

#include "ashlar/amr/fluxes.hpp"
#include "ashlar/amr/integral.hpp"
#include "support/hierarchies.hpp"

namespace ashlar::test {
namespace {

Hierarchy refined_middle() {
    return {runtime(),
            Geometry({.cells = {8, 8, 8}, .periodic = {true, true, true}}),
            {.max_level = 1, .tile = 4, .max_box = 8, .fixed = {{1, {{{0.3, 0.3, 0.3}, {0.7, 0.7, 0.7}}}}}}};
}

template <class T>
void set_to_noise(AmrField<T>& field, const Level& level) {
    set_values(field[level], [&](const Stored& at) { return noise(at.point, 8 * level + at.component); });
}

// On the finer level, with its ghosts.
void expect_alike(const AmrField<float>& single, const AmrField<double>& twice) {
    for (int box = 0; box < single[1].layout().local_count(); ++box) {
        const HostBox<float> found = single[1].to_host(box);
        const HostBox<double> expected = twice[1].to_host(box);
        double worst = 0;
        for_each_stored(single[1], box, [&](const Stored& at) {
            worst = std::max(worst, std::abs(found(at.point, at.component) - expected(at.point, at.component)));
        });
        EXPECT_LT(worst, 1e-4);  // the limiter divides differences, which magnifies their rounding
    }
}

TEST(SinglePrecision, IsInterpolatedByEveryRule) {
    for (const Interpolation rule : {Interpolation::limited_linear, Interpolation::quadratic, Interpolation::quartic}) {
        for (const int components : {1, 2}) {
            Hierarchy hierarchy = refined_middle();
            const FieldSpec spec{.name = "u", .components = components, .ghosts = 1, .interpolation = rule};
            AmrField<float> single(hierarchy, spec);
            AmrField<double> twice(hierarchy, spec);
            hierarchy.build([&](const Level& level) {
                set_to_noise(single, level);
                set_to_noise(twice, level);
            });
            single.fill_ghosts();
            twice.fill_ghosts();
            expect_alike(single, twice);
        }
    }
}

struct Mixing {
    template <class T>
    ASHLAR_INLINE double operator()(int i, int j, int k, int axis, View<const T> u) const {
        return u(Index(i, j, k) - Index::unit(axis)) - u(i, j, k);
    }
};

TEST(SinglePrecision, IsConservedThroughASubcycledStep) {
    Hierarchy hierarchy = refined_middle();
    AmrField<float> single(hierarchy, {.name = "single", .ghosts = 1});
    AmrField<double> twice(hierarchy, {.name = "twice", .ghosts = 1});
    hierarchy.build([&](const Level& level) {
        set_to_noise(single, level);
        set_to_noise(twice, level);
    });
    const double before = integral(twice);
    for (const auto& [level, time] : {std::pair{0, 0.01}, {1, 0.005}, {1, 0.01}}) {
        hierarchy.begin_step(level, time);
        apply_fluxes("mix", single, hierarchy[level], reads(single.old(level), Reach{1}), Mixing{});
        apply_fluxes("mix", twice, hierarchy[level], reads(twice.old(level), Reach{1}), Mixing{});
    }
    hierarchy.synchronise(0);
    EXPECT_NEAR(integral(single), before, 1e-7);
    single.fill_ghosts();
    twice.fill_ghosts();
    expect_alike(single, twice);
}

}  // namespace
}  // namespace ashlar::test
