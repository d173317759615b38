// A ratio for each level, fluxes of any number of components, and a program's own rules between levels.

#include "ashlar/ashlar.hpp"
#include "support/hierarchies.hpp"

namespace ashlar::test {
namespace {

using ConstView = View<const double>;

AmrSettings four_then_two() {
    return {.max_level = 2,
            .max_box = 8,
            .fixed = {{1, {{{0.25, 0.25}, {0.75, 0.75}}}}, {2, {{{0.4, 0.4}, {0.6, 0.6}}}}},
            .ratios = {{1, 4}}};
}

Geometry periodic_square() { return Geometry({.cells = {8, 8}, .periodic = {true, true}}); }

TEST(Ratios, ThatAProgramPrefersGiveWayToOneThatTheUserSetsForAllLevels) {
    Inputs inputs("amr.ratio = 2");
    const AmrSettings settings =
        AmrSettings::from_inputs(inputs, periodic_square(), {.max_level = 2, .ratios = {{1, 4}}});
    EXPECT_EQ(settings.ratio_of(1, periodic_square()), Index(2, 2, 1));
}

TEST(Ratios, AreSetForEachLevel) {
    Hierarchy hierarchy(runtime(), periodic_square(), four_then_two());
    hierarchy.build({});
    EXPECT_EQ(hierarchy[1].geometry.domain().extent(), Index(32, 32, 1));
    EXPECT_EQ(hierarchy[2].geometry.domain().extent(), Index(64, 64, 1));
    EXPECT_EQ(hierarchy[2].layout.level(), 2);
    EXPECT_THAT(refusal([&] { return hierarchy.ratio(); }), mentions("ratio(level)"));
    EXPECT_THAT(refusal([] { Hierarchy(runtime(), periodic_square(), {.ratios = {{2, 3}}}); }),
                mentions("amr.ratio.2"));
}

// Each component has a speed of its own.
struct OneUpwind {
    ASHLAR_INLINE double operator()(int i, int j, int k, int axis, int n, ConstView u) const {
        return (1 + n + axis) * u(Index(i, j, k) - Index::unit(axis), n);
    }
};

struct ThreeUpwind {
    ASHLAR_INLINE std::array<double, 3> operator()(int i, int j, int k, int axis, ConstView u) const {
        return {OneUpwind{}(i, j, k, axis, 0, u), OneUpwind{}(i, j, k, axis, 1, u), OneUpwind{}(i, j, k, axis, 2, u)};
    }
};

std::vector<Field<double>> upwind_faces(const Field<double>& values) {
    std::vector<Field<double>> faces = make_faces(values.layout(), values.components());
    for (int axis = 0; axis < std::ssize(faces); ++axis)
        for_each_cell("fluxes", writes(faces[axis]), reads(values, Reach{1}),
                      [axis] ASHLAR_KERNEL(int i, int j, int k, View<double> flux, ConstView u) {
                          for (int n = 0; n < u.components; ++n) flux(i, j, k, n) = OneUpwind{}(i, j, k, axis, n, u);
                      });
    return faces;
}

struct NoisyLevels {
    Hierarchy hierarchy{runtime(), periodic_square(), four_then_two()};
    AmrField<double> u{hierarchy, {.name = "u", .components = 3, .ghosts = 1}};

    NoisyLevels() {
        hierarchy.build([&](const Level& level) {
            set_values(u[level], [](const Stored& at) { return noise(at.point, at.component); });
        });
    }

    void step(const Hierarchy::Initialiser& advance, const Hierarchy::Initialiser& before_synchronise = {},
              int level = 0, double end = 0x1p-8) {
        const double start = hierarchy[level].time;
        hierarchy.begin_step(level, end);
        advance(hierarchy[level]);
        if (level == 2) return;
        const int substeps = hierarchy.ratio(level + 1).x;
        for (int n = 1; n <= substeps; ++n)
            step(advance, before_synchronise, level + 1, start + (end - start) * n / substeps);
        if (before_synchronise) before_synchronise(hierarchy[level]);
        hierarchy.synchronise(level);
    }
};

TEST(Fluxes, AreTheSameAsAnArrayByComponentAndStored) {
    NoisyLevels array;
    NoisyLevels single;
    NoisyLevels stored;
    const double total = integral(single.u, 2);
    array.step([&](const Level& level) {
        apply_fluxes("array", array.u, level, reads(array.u.old(level), Reach{1}), ThreeUpwind{});
    });
    single.step([&](const Level& level) {
        apply_fluxes("single", single.u, level, reads(single.u.old(level), Reach{1}), OneUpwind{});
    });
    stored.step([&](const Level& level) { apply_stored_fluxes(stored.u, level, upwind_faces(stored.u.old(level))); });
    EXPECT_EQ(digest(single.u), digest(array.u));
    EXPECT_EQ(digest(stored.u), digest(array.u));
    EXPECT_NEAR(integral(single.u, 2), total, 1e-15);
    EXPECT_THAT(refusal([&] { record_stored_fluxes(stored.u, 0, 1, make_faces(stored.hierarchy[0].layout)); }),
                mentions("'faces_x'", "3 components"));
}

TEST(Fluxes, ByComponentAndStoredServeRungeKuttaStages) {
    const auto after = [](const std::function<void(AmrField<double>&, const Stage&)>& rates) {
        NoisyLevels run;
        RungeKutta method({&run.u}, 2);
        run.step([&](const Level& level) { method.step(level, [&](const Stage& stage) { rates(run.u, stage); }); });
        return std::pair(digest(run.u), norm_2(run.u, all_components));
    };
    const auto array = after([](auto& u, const Stage& stage) {
        apply_fluxes("array", u, stage, reads(stage.values(u), Reach{1}), ThreeUpwind{});
    });
    EXPECT_EQ(after([](auto& u, const Stage& stage) {
                  apply_fluxes("single", u, stage, reads(stage.values(u), Reach{1}), OneUpwind{});
              }),
              array);
    EXPECT_NEAR(
        after([](auto& u, const Stage& stage) { apply_stored_fluxes(u, stage, upwind_faces(stage.values(u))); }).second,
        array.second, 1e-15);
}

TEST(Fluxes, StoredOnesStepAFieldOfFloats) {
    Hierarchy hierarchy(runtime(), Geometry({.cells = {8}}));
    AmrField<float> u(hierarchy, {.name = "u"});
    hierarchy.build({});
    hierarchy.begin_step(0, 0.5);
    Field<double> faces(hierarchy[0].layout, {.name = "faces", .centring = Centring::face(0)});
    set_values(faces, [](const Stored& at) { return square(at.point.x); });
    apply_stored_fluxes(u, hierarchy[0], faces);
    EXPECT_TRUE(holds(u[0], [](const Stored& at) { return -4 * (2 * at.point.x + 1); }));
}

TEST(FluxMismatch, IsWhatSynchronisingWouldAdd) {
    NoisyLevels usual;
    NoisyLevels own;
    usual.step([&](const Level& level) { apply_stored_fluxes(usual.u, level, upwind_faces(usual.u.old(level))); });
    own.step([&](const Level& level) { apply_stored_fluxes(own.u, level, upwind_faces(own.u.old(level))); },
             [&](const Level& coarse) {
                 EXPECT_GT(norm_max(own.u.flux_mismatch(coarse)), 0);
                 axpy(own.u[coarse], 1, own.u.take_flux_mismatch(coarse));
                 record_stored_fluxes(own.u, coarse, 0, upwind_faces(own.u.old(coarse)));
             });
    EXPECT_EQ(digest(own.u), digest(usual.u));
}

template <class T>
void check_measures_over_levels() {
    Hierarchy hierarchy(runtime(), periodic_square(),
                        {.max_level = 1, .tile = 4, .fixed = {{1, {{{0, 0}, {0.5, 0.5}}}}}});
    AmrField<T> u(hierarchy, {.name = "u", .components = 2, .averaged_down = false});
    // The covered cells must count for nothing.
    hierarchy.build([&](const Level& level) {
        set_values(u[level], [&](const Stored& at) { return level == 1 ? -4 : at.point.largest() < 4 ? 100 : 2; });
    });
    EXPECT_EQ(maximum(u[0]), 100);
    EXPECT_EQ(maximum(u), 2);
    EXPECT_EQ(minimum(u, 1), -4);
    EXPECT_EQ(norm_1(u), 2.5);
    EXPECT_EQ(dot(u, u, all_components), 14);
    EXPECT_EQ(norm_max(u, all_components), 4);
    EXPECT_EQ(locate_maximum(u).point, Index(4, 0, 0));
    EXPECT_EQ(locate_minimum(u, 1).level, 1);
    EXPECT_THAT(histogram(u, {-5, 5, 2}), testing::ElementsAre(0.25, 0.75));
    EXPECT_THAT(radial_means(u, {0, 0}, {0, 2, 1}), testing::ElementsAre(0.5));
}

TEST(Measures, OverLevelsCountEachPlaceOnce) {
    check_measures_over_levels<double>();
    check_measures_over_levels<float>();
    check_measures_over_levels<int>();
}

// Component 0 is a mass, and component 1 an amount per unit of it.
FieldSpec weighted_by_mass() {
    return {.name = "u",
            .components = 2,
            .ghosts = 1,
            .interpolator = interpolator(0,
                                         [] ASHLAR_KERNEL(Children children, ConstView coarse, View<double> fine) {
                                             children.for_each([&](Index child) {
                                                 fine(child, 0) = coarse(children.parent, 1);
                                                 fine(child, 1) = children.offset(child, 0);
                                             });
                                         }),
            .averaging = averaging_rule([] ASHLAR_KERNEL(Children children, ConstView fine, View<double> coarse) {
                double mass = 0;
                double amount = 0;
                children.for_each([&](Index child) {
                    mass += fine(child, 0);
                    amount += fine(child, 0) * fine(child, 1);
                });
                coarse(children.parent, 0) = mass / double(children.points.size());
                coarse(children.parent, 1) = amount / mass;
            })};
}

TEST(OwnRules, SeeAllComponentsAtOnce) {
    Hierarchy hierarchy(runtime(), periodic_square(),
                        {.max_level = 1, .tile = 4, .fixed = {{1, {{{0.25, 0.25}, {0.75, 0.75}}}}}});
    AmrField<double> u(hierarchy, weighted_by_mass());
    // In each coarse cell: masses of 1 and 3, with amounts of 8 and 4.
    const auto fine_value = [](const Stored& at) {
        return at.component == 0 ? 1 + 2 * (at.point.x & 1) : 8 - 4 * (at.point.x & 1);
    };
    hierarchy.build([&](const Level& level) { level == 0 ? fill(u[0], 7) : set_values(u[1], fine_value); });
    EXPECT_EQ(minimum(u[0], 0), 2);
    EXPECT_EQ(minimum(u[0], 1), 5);
    u.fill_ghosts(1);
    EXPECT_TRUE(holds(u[1], [&](const Stored& at) -> double {
        if (Box{{4, 4, 0}, {11, 11, 0}}.contains(at.point)) return fine_value(at);
        return at.component == 0 ? 7 : 0.5 * (at.point.x & 1) - 0.25;
    }));
}

TEST(ComputedField, GetsItsNewCellsAfreshAndKeepsTheOthers) {
    Hierarchy hierarchy(runtime(), periodic_square(), {.max_level = 1, .tile = 4, .buffer = 0, .max_box = 4});
    AmrField<int> mask(hierarchy, {.name = "mask", .evolves = false, .averaged_down = false});
    int generation = 1;
    mask.compute_new_cells([&](const Level& /*level*/, Field<int>& values) {
        set_values(values, [&](const Stored& at) { return generation * 100 + at.point.x; });
    });
    hierarchy.build({}, tagger([](const Level& /*level*/, Index cell) { return cell.x < 2; }));
    generation = 2;
    hierarchy.regrid(0, tagger([](const Level& /*level*/, Index cell) { return cell.x < 4; }));
    EXPECT_EQ(hierarchy[1].layout.cell_count(), 8 * 16);
    EXPECT_TRUE(holds(mask[0], [](const Stored& at) { return 100 + at.point.x; }));
    EXPECT_TRUE(holds(mask[1], [](const Stored& at) { return (at.point.x < 4 ? 100 : 200) + at.point.x; }));
}

}  // namespace
}  // namespace ashlar::test
