// No bit of a solve may depend on the boxes or their owners.

#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/measures.hpp"
#include "multigrid/manufactured.hpp"

namespace ashlar::test {
namespace {

using Layouts = std::vector<Layout>;
using Levels = std::vector<Field<double>>;

void copy_onto(const Layouts& layouts, const AmrField<double>& field, Levels& copies) {
    for (int level = 0; const Layout& layout : layouts) copy(field[level++], copies.emplace_back(layout, field.spec()));
}

struct Outcome {
    std::vector<double> history;
    std::uint64_t digest = 0;

    friend bool operator==(const Outcome&, const Outcome&) = default;
};

Outcome solve_on(const Layouts& layouts, const Manufactured& problem) {
    Levels u;
    Levels rhs;
    Levels alpha;
    Levels beta;
    Levels kappa;
    copy_onto(layouts, problem.u, u);
    copy_onto(layouts, problem.rhs, rhs);
    copy_onto(layouts, problem.alpha, alpha);
    copy_onto(layouts, problem.beta_on_cells, beta);
    for (int axis = 0; axis < std::ssize(problem.setting.cells); ++axis) {
        copy_onto(layouts, problem.beta[axis], beta);
        copy_onto(layouts, problem.kappa[axis], kappa);
    }
    const Equation equation = equation_of(problem.setting.op, alpha, beta, kappa);
    Outcome outcome{solve(equation, u, rhs, {.tolerance = checked_build ? 1e-2 : 1e-6, .remove_mean = true}).history};
    for (int level = 0; const Field<double>& values : u) outcome.digest += digest(values, level++);
    return outcome;
}

Layouts on_one_rank(const Hierarchy& hierarchy) {
    Layouts layouts;
    for (const Level& level : hierarchy.levels())
        layouts.emplace_back(runtime(), level.geometry, level.layout.boxes(),
                             std::vector(level.layout.boxes().size(), 0));
    return layouts;
}

// Boxes of any size, down to one coarse cell.
Layouts cut_and_scattered(Dice& dice, const Hierarchy& hierarchy) {
    Layouts layouts;
    for (const Level& level : hierarchy.levels()) {
        const Index ratio = level == 0 ? 1 : hierarchy.ratio();
        std::vector<Box> boxes;
        for (const Box& box : level.layout.boxes())
            for (const Box& part : random_partition(dice, box.coarsened(ratio), 5))
                boxes.push_back(part.refined(ratio));
        layouts.push_back(scattered(dice, level.geometry, boxes));
    }
    return layouts;
}

void expect_one_outcome(Walls walls, const std::vector<int>& cells, const AmrSettings& amr = {}) {
    Dice dice(cells.front());
    for (const Operator op : all_operators) {
        SCOPED_TRACE(name_of(op));
        const Manufactured problem({op, walls, cells, amr, std::vector(cells.size(), -3)});
        const Outcome expected = solve_on(on_one_rank(problem.hierarchy), problem);
        EXPECT_GT(expected.history.size(), 1);
        EXPECT_EQ(solve_on(cut_and_scattered(dice, problem.hierarchy), problem), expected);
    }
}

TEST(AnyLayout, OneLevel) {
    expect_one_outcome(Walls::robin, {53});
    expect_one_outcome(Walls::mixed, {71, 66});
    expect_one_outcome(Walls::periodic, {21, 35});
    expect_one_outcome(Walls::neumann, {9, 14, 11});
}

TEST(AnyLayout, RowsLongerThanATile) { expect_one_outcome(Walls::periodic, {checked_build ? 35 : 141, 7, 5}); }

TEST(AnyLayout, AnLShapedLevel) { expect_one_outcome(Walls::mixed, {12, 12, 8}, l_shaped_level()); }

TEST(AnyLayout, PatchesOfOddSize) {
    expect_one_outcome(Walls::mixed, {25, 25}, odd_patches());
    expect_one_outcome(Walls::periodic, {25, 25}, odd_patches());
}

void expect_one_digest(const Layouts& layouts, const FieldSpec& spec) {
    std::optional<std::uint64_t> expected;
    for (const Layout& layout : layouts) {
        Field<double> u(layout, spec);
        Field<double> rhs(layout, spec);
        set_values(rhs, [&](const Stored& at) { return noise(wrapped(layout.geometry(), at.point), 1); });
        EXPECT_LE(solve(Poisson{}, u, rhs, {.remove_mean = true}).iterations, 12);
        EXPECT_EQ(digest(u), expected.value_or(digest(u)));
        expected = digest(u);
    }
}

TEST(AnyLayout, ASolveOnNodesThatConvergesOnOneBoxDoesSoOnMany) {
    for (const bool periodic : {false, true}) {
        const Geometry geometry({.cells = {16, 16, 16}, .periodic = {periodic, periodic, periodic}});
        expect_one_digest({{runtime(), geometry, 16}, {runtime(), geometry, 8}, {runtime(), geometry, 4}},
                          {.name = "u", .centring = Centring::node(), .boundaries = dirichlet(1)});
    }
}

TEST(AnyLayout, CopiesOfASharedNodeAgree) {
    const Geometry geometry({.cells = {12, 12}, .periodic = {true, false}});
    const Layout layout(runtime(), geometry, 4);
    Field<double> u(layout, {.name = "u", .centring = Centring::node(), .boundaries = dirichlet(0)});
    Field<double> rhs(layout, u.spec());
    // The copies that are given disagree.
    set_values(rhs, [](const Stored& at) { return noise(at.point, at.box); });
    set_values(u, [](const Stored& at) { return noise(at.point, at.box + 50); });
    solve(Poisson{}, u, rhs);
    const Gathered values(u);
    EXPECT_TRUE(holds(u, [&](const Stored& at) { return values(at.point); }));
}

TEST(AnyLayout, CopiesOfASharedFaceNeedNotAgree) {
    const auto solution = [](int max_box) {
        const Layout layout(runtime(), Geometry({.cells = {24}, .periodic = {true}}), max_box);
        Field<double> u(layout, {.name = "u"});
        Field<double> rhs(layout, {.name = "rhs"});
        Field<double> beta(layout, {.name = "beta", .centring = Centring::face(0)});
        set_values(rhs, [](const Stored& at) { return noise(at.point, 1); });
        set_values(beta,
                   [&](const Stored& at) { return layout.boxes()[at.box].contains(at.point) ? 1 + at.point.x : 0; });
        solve(Poisson{beta}, u, rhs, {.remove_mean = true});
        return digest(u);
    };
    EXPECT_EQ(solution(8), solution(24));
}

TEST(AnyLayout, RanksMayOwnNothing) {
    const Geometry geometry({.cells = {96, 100}});
    const std::vector<Box> halves{{0, {40, 99, 0}}, {{41, 0, 0}, {95, 99, 0}}};
    const int last = runtime().ranks().size() - 1;
    expect_one_digest({{runtime(), geometry},
                       {runtime(), geometry, halves, {last / 2, last}},
                       {runtime(), geometry, halves, {last, last}}},
                      {.name = "u", .boundaries = dirichlet(1)});
}

}  // namespace
}  // namespace ashlar::test
