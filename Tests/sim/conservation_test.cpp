// Flux correction in whole runs, with a scheme that calls no transcendental function.

#include "ashlar/ashlar.hpp"
#include "support/hierarchies.hpp"

namespace ashlar::test {
namespace {

// Upwind advection and diffusion of two components. The flow stops at walls.
struct Transport {
    Geometry geometry;

    ASHLAR_INLINE std::array<double, 2> operator()(int i, int j, int k, int axis, View<const double> u) const {
        const Index face(i, j, k);
        const Index below = face - Index::unit(axis);
        const bool on_wall = geometry.periodic()[axis] == 0 &&
                             (face[axis] == geometry.domain().lo[axis] || face[axis] > geometry.domain().hi[axis]);
        const double velocity = on_wall ? 0 : Point{1, 0.5, 0.25}[axis];
        const double conductance = 0.001 * geometry.inverse_spacing()[axis];
        return {velocity * u(below, 0) + conductance * (u(below, 0) - u(face, 0)), velocity * u(below, 1)};
    }
};

double bump(const Level& level, Index cell, double centre) {
    double height = 1;
    for (int axis = 0; axis < level.geometry.dimensions(); ++axis) {
        const double distance = std::remainder(level.geometry.coordinate(axis, cell[axis]) - centre, 1);
        height *= square(std::max(0.0, 1 - square(4 * distance)));
    }
    return height;
}

// The same step as apply_fluxes, as a program with its own update would write it.
void own_update(AmrField<double>& field, const Level& level) {
    const Transport flux{level.geometry};
    const double dt = level.dt();
    for_each_cell("own update", reads(field.old(level), Reach{1}), writes(field[level]),
                  [=] ASHLAR_KERNEL(int i, int j, int k, View<const double> before, View<double> after) {
                      for (int n = 0; n < 2; ++n) {
                          double outflow = 0;
                          for (int axis = 0; axis < flux.geometry.dimensions(); ++axis) {
                              const Index next = Index(i, j, k) + Index::unit(axis);
                              outflow +=
                                  flux.geometry.inverse_spacing()[axis] *
                                  (flux(next.x, next.y, next.z, axis, before)[n] - flux(i, j, k, axis, before)[n]);
                          }
                          after(i, j, k, n) = before(i, j, k, n) - dt * outflow;
                      }
                  });
    for (const double weight : {0.25, 0.75})
        record_fluxes("own fluxes", field, level, weight * dt, reads(field.old(level), Reach{1}), flux);
}

enum class Advance : std::uint8_t { by_level, by_own_update, all_at_once, while_filling };

struct Outcome {
    Gathered coarsest;
    std::uint64_t digest;
};

// Checks that both totals are conserved.
Outcome transport(const std::string& settings, double centre, Advance how = Advance::by_level) {
    SCOPED_TRACE(settings);
    Inputs inputs(settings);
    Simulation sim(runtime(), inputs, {.time = {.stop = 1e9, .max_steps = 12}, .output = {.dir = "", .quiet = true}});
    auto& u = sim.declare_field({.name = "u",
                                 .components = 2,
                                 .ghosts = 1,
                                 .boundaries = neumann(),
                                 .prefilled = how != Advance::while_filling});
    sim.initialise = [&](const Level& level) {
        set_values(u[level], [&](const Stored& at) { return at.component + bump(level, at.point, centre); });
    };
    sim.tag = [&](const Level& level, Tags& tags) {
        const double threshold = 0.1 + 0.2 * level;
        tag_where("tag", tags, reads(u[level]),
                  [=] ASHLAR_KERNEL(int i, int j, int k, View<const double> v) { return v(i, j, k) > threshold; });
    };
    sim.stable_step = [](const Level& level) {
        const Point inverse = level.geometry.inverse_spacing();
        return 1 / (inverse.x + inverse.y + inverse.z + 0.006 * square(std::max({inverse.x, inverse.y, inverse.z})));
    };
    const auto advance = [&](const Level& level) {
        if (how == Advance::by_own_update)
            own_update(u, level);
        else if (how == Advance::while_filling)
            apply_fluxes("transport", u, level, fills_old(u, level, Reach{1}), Transport{level.geometry});
        else
            apply_fluxes("transport", u, level, reads(u.old(level), Reach{1}), Transport{level.geometry});
    };
    if (how == Advance::all_at_once)
        sim.advance_all = [&](const std::vector<Level>& levels) { std::ranges::for_each(levels, advance); };
    else
        sim.advance = advance;

    sim.start();
    const std::array totals{sum(u[0], 0), sum(u[0], 1)};
    sim.run();
    EXPECT_EQ(sim.hierarchy().level_count(), sim.hierarchy().settings().max_level + 1);
    for (int n = 0; n < 2; ++n) EXPECT_NEAR(sum(u[0], n) / totals[n], 1, 1e-14) << "component " << n;
    return {Gathered(u[0]), sim.summary().digest};
}

constexpr Box square_32{0, {31, 31, 0}};
constexpr const char* two_levels = "mesh.cells = 32 32\namr.max_level = 1\ntime.max_steps = 100\n";

TEST(FluxCorrection, WorksAcrossAPeriodicCornerAsInTheMiddle) {
    const std::string periodic = std::string(two_levels) + "mesh.periodic = 1 1\n";
    const Outcome corner = transport(periodic + "amr.fixed.1 = 0 0 0.375 0.125  0 0 0.125 0.375", 0.875);
    const Outcome middle = transport(periodic + "amr.fixed.1 = 0.5 0.5 0.875 0.625  0.5 0.5 0.625 0.875", 0.375);
    for_each_point(square_32, [&](Index cell) {
        EXPECT_NEAR(corner.coarsest(cell), middle.coarsest(cell + Index(16, 16, 0)), 1e-15);
    });
}

TEST(Scaling, OverlappedFillsAndBalancingByTimeChangeNoBits) {
    const std::string settings = "mesh.cells = 64 64\nmesh.periodic = 1 0\namr.max_level = 2\ntime.max_steps = 22\n";
    const std::uint64_t expected = transport(settings, 0.5).digest;
    EXPECT_EQ(transport(settings, 0.5, Advance::while_filling).digest, expected);
    EXPECT_EQ(transport(settings + "amr.balance_by_time = 1", 0.5).digest, expected);
}

TEST(Scaling, AFieldThatIsNotPrefilledBeginsEachStepWithStaleGhosts) {
    Hierarchy hierarchy(runtime(), Geometry({.cells = {32}, .periodic = {true}}), {.max_level = 1});
    AmrField<double> u(hierarchy, {.name = "u", .ghosts = 1, .evolves = false, .prefilled = false});
    hierarchy.build([&](const Level& level) { fill(u[level], 1.0); },
                    tagger([](const Level& /*level*/, Index cell) { return cell.x == 9; }));
    u.fill_ghosts(0);
    hierarchy.begin_step(0, 1);
    EXPECT_EQ(u[0].fresh_ghosts(), 0);

    set_values(u[1], [](const Stored& at) { return at.is_ghost ? -1 : 1; });
    const detail::KernelRequest request("probe", fills(u, hierarchy[1], Reach{1}));
    EXPECT_TRUE(holds(u[1], [](const Stored& /*at*/) { return 1; }));
}

TEST(FluxCorrection, TakesNothingFromBeyondAWall) {
    // The bump lies against the high walls and flows towards them, so the low corner must stay exactly empty.
    const Outcome outcome = transport(
        "mesh.cells = 32 32\namr.max_level = 1\namr.fixed.1 = 0.625 0.875 1 1  0.875 0.625 1 1\ntime.max_steps = 10",
        0.75);
    for_each_point(square_32, [&](Index cell) {
        if (cell.x < 4 || cell.y < 4) {
            EXPECT_EQ(outcome.coarsest(cell), 0);
        }
    });
    transport(std::string(two_levels) + "amr.fixed.1 = 0.625 0.875 1 1  0.875 0.625 1 1", 0.5);
}

TEST(FluxCorrection, ConservesThroughRegridsAtAnyRatioAndGivesTheSameBitsOnAnyBoxes) {
    for (const std::string mesh :
         {"mesh.cells = 40\nmesh.periodic = 1\namr.max_level = 3\n",
          "mesh.cells = 17 13\nmesh.periodic = 1 0\nmesh.first_index = -5 3\namr.max_level = 2\namr.tile = 2\n",
          "mesh.cells = 16 16\namr.ratio = 4\namr.max_level = 1\namr.regrid_every = 1\n",
          "mesh.cells = 16 16\nmesh.periodic = 1 1\namr.ratio = 1 4\namr.max_level = 2\namr.regrid_every = 3\n",
          "mesh.cells = 16 16\nmesh.periodic = 1 1\namr.max_level = 2\namr.subcycle = 0\n",
          "mesh.cells = 12 10 8\nmesh.periodic = 1 0 1\namr.ratio = 2 1 4\namr.max_level = 1\namr.tile = 4\n"})
        EXPECT_EQ(transport(mesh, 0.7).digest, transport(mesh + "mesh.max_box = 4", 0.7).digest) << mesh;
}

constexpr const char* three_levels = "mesh.cells = 32 32\nmesh.periodic = 1 1\namr.max_level = 2\n";

TEST(FluxCorrection, ServesAProgramsOwnUpdateInStages) {
    const Outcome own = transport(three_levels, 0.9, Advance::by_own_update);
    const Outcome applied = transport(three_levels, 0.9);
    for_each_point(square_32, [&](Index cell) { EXPECT_NEAR(own.coarsest(cell), applied.coarsest(cell), 1e-14); });
}

TEST(FluxCorrection, IsTheSameWhenAllLevelsAdvanceAtOnce) {
    EXPECT_EQ(transport(std::string(three_levels) + "amr.subcycle = 1", 0.9, Advance::all_at_once).digest,
              transport(std::string(three_levels) + "amr.subcycle = 0", 0.9).digest);
}

TEST(FluxCorrection, RefusesAFieldThatTheFluxesDoNotFit) {
    Hierarchy hierarchy(runtime(), Geometry({.cells = {8}, .periodic = {true}}));
    AmrField<double> single(hierarchy, {.name = "single", .ghosts = 1});
    AmrField<double> nodal(hierarchy, {.name = "nodal", .components = 2, .centring = Centring::node(), .ghosts = 1});
    hierarchy.build({});
    hierarchy.begin_step(0, 1);
    const auto apply = [&](AmrField<double>& u) {
        return refusal(
            [&] { apply_fluxes("flow", u, hierarchy[0], reads(u.old(0)), Transport{hierarchy[0].geometry}); });
    };
    EXPECT_THAT(apply(single), mentions("'flow'", "2 fluxes", "'single' has 1"));
    EXPECT_THAT(apply(nodal), mentions("'nodal'", "not cell-centred"));
}

TEST(FluxCorrection, RefusesWhatWouldSilentlyLoseIt) {
    Hierarchy hierarchy(runtime(), Geometry({.cells = {32}, .periodic = {true}}), {.max_level = 1});
    AmrField<double> u(hierarchy, {.name = "u", .components = 2, .ghosts = 1});
    const auto around = [](int x) { return tagger([x](const Level& /*level*/, Index cell) { return cell.x == x; }); };
    hierarchy.build({}, around(4));
    const auto apply = [&](int level, int reach) {
        apply_fluxes("flow", u, hierarchy[level], reads(u.old(level), Reach{reach}),
                     Transport{hierarchy[level].geometry});
    };
    hierarchy.begin_step(0, 0.01);
    EXPECT_THAT(refusal([&] { apply(0, 0); }), mentions("'flow'", "'u'", "Reach{1}"));
    apply(0, 1);
    EXPECT_THAT(refusal([&] { apply(0, 1); }), mentions("'flow'", "'u'", "written already"));
    hierarchy.begin_step(1, 0.01);
    apply(1, 1);
    EXPECT_THAT(refusal([&] { hierarchy.begin_step(0, 0.02); }), mentions("'u'", "synchronise(0)"));
    EXPECT_THAT(refusal([&] { hierarchy.regrid(0, {}); }), mentions("'u'", "synchronise(0)"));
    EXPECT_THAT(refusal([&] { hierarchy.regrid(0, around(20)); }), mentions("'u'", "synchronise(0)"));
}

// The point is not this number, which a change of method may alter, but that all builds agree on it.
TEST(SameBits, OnEveryBackendAndCompilerWithoutContraction) {
    if (gpu_build && !ASHLAR_STRICT_FP) GTEST_SKIP() << "configure with -DASHLAR_STRICT_FP=ON";
    EXPECT_EQ(transport("mesh.cells = 16 12 10\nmesh.periodic = 1 0 1\namr.max_level = 2\n", 0.7).digest,
              0x50c77753384203c9U);
}

}  // namespace
}  // namespace ashlar::test
