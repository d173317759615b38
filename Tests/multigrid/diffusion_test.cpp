// Implicit diffusion under subcycling, solves for some components, and projections onto a given divergence.

#include <numeric>
#include <set>

#include "ashlar/ashlar.hpp"
#include "support/hierarchies.hpp"

namespace ashlar::test {
namespace {

double standing_wave(Point p) { return std::cos(2 * pi * p.x) * std::cos(2 * pi * p.y); }

void set_by_position(Field<double>& field, const std::function<double(Point, int)>& value) {
    set_values(field, [&](const Stored& at) {
        return value(field.geometry().position(at.point.x, at.point.y, at.point.z, field.centring()), at.component);
    });
}

TEST(ImplicitDiffusion, StartsEachComponentFromWhatTheStepHasWrittenOrElseFromItsOldValues) {
    Hierarchy hierarchy(runtime(), Geometry({.cells = {8, 8}}));
    AmrField<double> u(hierarchy, {.name = "u", .components = 2, .boundaries = neumann()});
    ImplicitDiffusion diffusion(u);
    hierarchy.build([&](const Level& level) { fill(u[level], 3); });
    hierarchy.begin_step(0, 1);
    fill(u[0].subfield(0), 100);
    diffusion.step(hierarchy[0]);
    EXPECT_NEAR(integral(u, 0), 100, 1e-12);
    EXPECT_NEAR(integral(u, 1), 3, 1e-12);
}

TEST(Solve, KeepsSubfieldsThatWereMadeInItsArguments) {
    Field<double> all(Layout(runtime(), Geometry({.cells = {8, 8}})),
                      {.name = "all", .components = 3, .boundaries = neumann()});
    fill(all.subfield(1), 4);
    fill(all.subfield(2), 6);
    const Unknown<double> u(all.subfield(0));
    const Helmholtz equation{.alpha = all.subfield(1)};
    const Fields<const double> rhs(all.subfield(2));
    solve(equation, u, rhs);
    EXPECT_NEAR(minimum(all), 1.5, 1e-9);
    EXPECT_NEAR(maximum(all), 1.5, 1e-9);
}

struct Diffusing {
    Hierarchy hierarchy;
    AmrField<double> u;
    ImplicitDiffusion diffusion;

    // Component 0 is left alone.
    Diffusing(int cells, int max_box, const Boundaries& walls = neumann())
        : hierarchy(runtime(), Geometry({.cells = {cells, cells}}),
                    {.max_level = 2,
                     .tile = 4,
                     .max_box = max_box,
                     .fixed = {{1, {{{0, 0.25}, {0.5, 0.75}}}}, {2, {{{0, 0.4}, {0.25, 0.6}}}}},
                     .ratios = {{1, 4}}}),
          u(hierarchy, {.name = "u", .components = 2, .boundaries = walls}),
          diffusion(u, 1, 1) {
        hierarchy.build([&](const Level& level) {
            set_by_position(u[level], [](Point p, int n) { return n == 0 ? 5 : 2 + standing_wave(p); });
        });
    }

    void step(double dt, const std::function<void(const Level&)>& diffuse, int level = 0) {
        hierarchy.begin_step(level, hierarchy[level].time + dt);
        copy(u.old(level).subfield(0), u[level].subfield(0));
        diffuse(hierarchy[level]);
        if (level == 2) return;
        const int substeps = hierarchy.ratio(level + 1).x;
        for (int n = 0; n < substeps; ++n) step(dt / substeps, diffuse, level + 1);
        hierarchy.synchronise(level);
    }
    void step(double dt, const SolveOptions& options = {}) {
        step(dt, [&](const Level& level) { diffusion.step(level, {}, options); });
    }
};

TEST(Accuracy, OfImplicitDiffusionIsOfSecondOrderWithTheStepAsTheSquareOfTheSpacing) {
    const auto error_at = [](int cells) {
        Diffusing run(cells, 0);
        for (int n = 0; n < square(cells / 8); ++n) run.step(0.25 / square(cells));
        const double decay = std::exp(-8 * pi * pi * run.hierarchy[0].time);
        Field<double> exact(run.hierarchy[0].layout, {.name = "exact"});
        set_by_position(exact, [&](Point p, int /*n*/) { return 2 + decay * standing_wave(p); });
        axpy(exact, -1, run.u[0].subfield(1));
        return norm_1(exact) / square(cells);
    };
    const double fine = error_at(32);
    EXPECT_LT(fine, 2e-3);
    EXPECT_GT(error_at(16) / fine, 3.3);
}

TEST(Robustness, ImplicitDiffusionDecaysAtAnyStep) {
    for (const double dt : {0x1p-6, 1.0, 0x1p14}) {
        Diffusing run(8, 0);
        const double mean = integral(run.u, 1);
        double amplitude = 1;
        for (int n = 0; n < 3; ++n) {
            run.step(dt);
            const double next = std::max(locate_maximum(run.u, 1).value - mean, mean - locate_minimum(run.u, 1).value);
            EXPECT_LT(next, std::max(0.75 * amplitude, 1e-7)) << dt;
            amplitude = next;
        }
        EXPECT_NEAR(integral(run.u, 1), mean, 1e-14 * std::max(1.0, dt));
    }
}

TEST(ImplicitDiffusion, ConservesAtALooseToleranceWithWhatLeavesThroughWallsOnAnyBoxes) {
    std::set<std::uint64_t> digests;
    for (const int max_box : {0, 8}) {
        Diffusing run(8, max_box, Boundaries(neumann()).on(Side::low(0), 1, dirichlet(1)));
        const std::vector<double>& outflow = run.u.track_outflow();
        // Constant in each cell of level 0, so that its integral with u needs no field of it.
        const auto capacity = [](Point p, int /*n*/) { return p.y < 0.5 ? 1.0 : 3.0; };
        const auto heat = [&] {
            const std::vector<double> rows = plane_means(run.u[0], 1, 1);
            return (std::reduce(rows.begin(), rows.begin() + 4) + 3 * std::reduce(rows.begin() + 4, rows.end())) / 8;
        };
        const double before = heat();
        run.step(0x1p-4, [&](const Level& level) {
            Field<double> alpha(level.layout, {.name = "alpha"});
            std::vector<Field<double>> beta = make_faces(level.layout);
            set_by_position(alpha, capacity);
            for (Field<double>& faces : beta) set_by_position(faces, [](Point p, int /*n*/) { return 1 + p.x; });
            run.diffusion.step(level, {.alpha = alpha, .beta = beta}, {.tolerance = 1e-3});
        });
        EXPECT_GT(outflow[1], 0.1);
        EXPECT_NEAR(heat() + outflow[1], before, 1e-14);
        EXPECT_EQ(integral(run.u, 0), 5);
        digests.insert(digest(run.u));
    }
    EXPECT_EQ(digests.size(), 1U);
}

TEST(ImplicitDiffusion, RefusesAnAlphaOfZeroAndALevelThatIsLeftOut) {
    Diffusing run(8, 0);
    EXPECT_THAT(refusal([&] { run.step(1, [&](const Level& level) { run.diffusion.step(level, {.alpha = 0.0}); }); }),
                mentions("'u'", "positive"));
    Diffusing other(8, 0);
    const auto only_on_level_0 = [&](const Level& level) {
        level == 0 ? void(other.diffusion.step(level)) : copy(other.u.old(level), other.u[level]);
    };
    EXPECT_THAT(refusal([&] { other.step(1, only_on_level_0); }), mentions("not on level 1"));
}

TEST(Subfield, IsSolvedForAsAFieldOfItsOwnIs) {
    const Layout layout(runtime(), Geometry({.cells = {8, 8}}), 4);
    Field<double> whole(
        layout,
        {.name = "whole", .components = 3, .boundaries = Boundaries(neumann()).on(Side::high(1), 1, dirichlet(2))});
    Field<double> alone(layout, {.name = "alone", .boundaries = Boundaries(neumann()).on(Side::high(1), dirichlet(2))});
    set_by_position(whole, [](Point p, int n) { return n == 2 ? standing_wave(p) : 0; });
    solve(Poisson{}, alone, whole.subfield(2));
    solve(Poisson{}, whole.subfield(1), whole.subfield(2));
    EXPECT_EQ(digest(whole.subfield(1)), digest(alone));
    EXPECT_EQ(norm_max(whole, 0), 0);
}

// Gas at rest that expands at the rate 1 between a wall and an outlet moves at the speed x.
TEST(Projection, LeavesAGivenDivergence) {
    Hierarchy hierarchy(runtime(), Geometry({.cells = {8, 8}}),
                        {.max_level = 1, .tile = 4, .fixed = {{1, {{{0.25, 0}, {0.75, 1}}}}}});
    const Boundaries outlet = Boundaries(neumann()).on(Side::high(0), dirichlet());
    AmrField<double> x(hierarchy, {.name = "x", .centring = Centring::face(0)});
    AmrField<double> y(hierarchy, {.name = "y", .centring = Centring::face(1)});
    AmrField<double> velocity(hierarchy, {.name = "velocity", .components = 2, .boundaries = dirichlet()});
    AmrField<double> on_cells(hierarchy, {.name = "on_cells", .boundaries = outlet});
    AmrField<double> on_nodes(hierarchy, {.name = "on_nodes", .centring = Centring::node(), .boundaries = outlet});
    AmrField<double> expansion(hierarchy, {.name = "expansion"});
    hierarchy.build({});
    fill(expansion, 1);
    project_faces({x, y}, on_cells, 1.0, {}, expansion);
    project_cells(velocity, on_nodes, 1.0, {}, expansion);
    for (const Level& level : hierarchy.levels()) {
        const Gathered faces(x[level]);
        const Gathered cells(velocity[level]);
        for_each_cell_of(level, [&](Index at) {
            EXPECT_NEAR(faces(at), level.geometry.coordinate(0, at.x, Centring::face(0)), 1e-9);
            EXPECT_NEAR(cells(at), level.geometry.coordinate(0, at.x), 1e-9);
        });
    }
}

}  // namespace
}  // namespace ashlar::test
