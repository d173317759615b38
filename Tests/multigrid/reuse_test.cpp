// Whatever was solved before on the same objects, a result is that of fresh ones.

#include <utility>

#include "ashlar/mesh/measures.hpp"
#include "multigrid/manufactured.hpp"

namespace ashlar::test {
namespace {

struct Choices {
    double contrast = 1;
    double a = 1;
    double b = 1;
    Boundaries walls = rising_wall();
    double time = 1;
    double refined_from = 0.2;
    bool has_ghosts = false;
};

class Study {
public:
    SolveReport solve_with(const Choices& choices) {
        const auto tag = tagger([&](const Level& level, Index cell) {
            const double x = level.geometry.position(cell.x, cell.y, 0).x - choices.refined_from;
            return x > 0 && x < 0.2 && cell.y > 9;
        });
        if (hierarchy_.level_count() == 0) hierarchy_.build([](const Level&) {}, tag);
        if (choices.refined_from != std::exchange(refined_from_, choices.refined_from)) hierarchy_.regrid(0, tag);
        set_to(rhs_, exact_solution);
        set_to(x_faces_, [&](Point x, int) { return 1 + choices.contrast * x.y; });
        set_to(y_faces_, [](Point x, int) { return 1 + x.x; });
        u_ = choices.has_ghosts ? &wide_ : &narrow_;
        set_to(*u_, [](Point, int) { return 0; });
        return solve(Helmholtz{.a = choices.a, .b = choices.b, .beta = {x_faces_, y_faces_}},
                     Unknown(*u_).with(choices.walls).at(choices.time), rhs_);
    }

    [[nodiscard]] std::uint64_t solution() const { return digest(*u_); }

private:
    Hierarchy hierarchy_{runtime(), Geometry({.cells = {32, 24}}), {.max_level = 1, .tile = 4}};
    AmrField<double> narrow_{hierarchy_, {.name = "narrow", .boundaries = neumann()}};
    AmrField<double> wide_{hierarchy_, {.name = "wide", .ghosts = 3, .boundaries = neumann()}};
    AmrField<double> rhs_{hierarchy_, {.name = "rhs", .boundaries = neumann()}};
    AmrField<double> x_faces_{hierarchy_, {.name = "x", .centring = Centring::face(0), .boundaries = neumann()}};
    AmrField<double> y_faces_{hierarchy_, {.name = "y", .centring = Centring::face(1), .boundaries = neumann()}};
    AmrField<double>* u_ = nullptr;
    double refined_from_ = Choices().refined_from;
};

TEST(Reuse, EachChangeGivesWhatFreshObjectsGive) {
    Choices choices;
    Study reused;
    reused.solve_with(choices);
    const auto expect_as_fresh = [&](const char* change, bool alters_solution = true) {
        const std::uint64_t before = reused.solution();
        Study fresh;
        EXPECT_EQ(reused.solve_with(choices).history, fresh.solve_with(choices).history) << change;
        EXPECT_EQ(reused.solution(), fresh.solution()) << change;
        EXPECT_EQ(reused.solution() != before, alters_solution) << change;
    };
    choices.contrast = 50;  // enough to change which axes are coarsened
    expect_as_fresh("coefficient");
    choices.a = 300;
    expect_as_fresh("a");
    choices.b = 0.01;
    expect_as_fresh("b");
    choices.time = 2;
    expect_as_fresh("wall values");
    choices.walls.on(Side::low(0), neumann(1));
    expect_as_fresh("kind of wall");
    choices.refined_from = 0.6;
    expect_as_fresh("grids");
    choices.has_ghosts = true;
    expect_as_fresh("ghosts", false);
}

TEST(Reuse, AResidualNeedsNoSolveBeforeIt) {
    for (const Operator op : all_operators) {
        const auto residual_of_exact = [&](bool solves_first) {
            Manufactured problem({op, Walls::mixed, {24, 24}, l_shaped_level()});
            if (solves_first) problem.solve();
            set_to(problem.u, exact_solution);
            residual(problem.equation(), problem.u, problem.rhs, problem.rhs);
            EXPECT_GT(largest_magnitude(problem.rhs), 0);
            return digest(problem.rhs);
        };
        EXPECT_EQ(residual_of_exact(false), residual_of_exact(true)) << name_of(op);
    }
}

TEST(Reuse, ASolutionIsAGuessThatNeedsNoIteration) {
    for (const Operator op : all_operators) {
        Manufactured problem({op, Walls::mixed, {24, 24}, l_shaped_level()});
        const double reached = problem.solve().residual;
        const std::uint64_t solution = digest(problem.u);
        const SolveReport again = problem.solve();
        EXPECT_EQ(again.iterations, 0) << name_of(op);
        EXPECT_EQ(again.residual, reached);
        EXPECT_EQ(digest(problem.u), solution);
    }
}

TEST(Reuse, TheUnknownMayAlsoBeTheRightHandSide) {
    const Layout layout(runtime(), Geometry({.cells = {20, 20}}), 8);
    const FieldSpec spec{.name = "u", .components = 2, .boundaries = neumann()};
    Field<double> in_place(layout, spec);
    Field<double> apart(layout, spec);
    for (Field<double>* field : {&in_place, &apart})
        set_values(*field, [](const Stored& at) { return noise(at.point, at.component); });
    solve(Helmholtz{.b = 0.01}, apart, in_place);
    solve(Helmholtz{.b = 0.01}, in_place, in_place);
    EXPECT_EQ(digest(in_place), digest(apart));
}

}  // namespace
}  // namespace ashlar::test
