// A Solver gives what `solve` gives, and sets up only when it must.

#include "ashlar/base/error.hpp"
#include "ashlar/mesh/measures.hpp"
#include "multigrid/manufactured.hpp"

namespace ashlar::test {
namespace {

std::int64_t set_ups_so_far() {
    runtime().start_profile();
    std::int64_t calls = 0;
    for (const ProfileEntry& entry : runtime().profile())
        if (entry.label == "multigrid: assemble stencil") calls += entry.calls;
    return runtime().ranks().sum(calls);
}

// Returns whether the solver set up.
bool expect_as_solve(Solver& solver, const Equation& equation, const Unknown<double>& unknown,
                     const Fields<const double>& rhs, const SolveOptions& options = {}) {
    const auto outcome_of = [&](const auto& run) {
        const detail::UnknownSpec& spec = unknown.spec();
        std::vector<const Field<double>*> levels = spec.levels;
        for (int level = spec.first_level; spec.layered != nullptr && level < spec.layered->hierarchy().level_count();
             ++level)
            levels.push_back(&(*spec.layered)[level]);
        for (const Field<double>* level : levels)
            set_values(const_cast<Field<double>&>(*level), [](const Stored& /*at*/) { return 0.5; });
        const std::vector<double> history = run().history;
        EXPECT_GT(history.size(), 2);
        return std::pair(history, digest(*levels.back()));
    };
    const auto expected = outcome_of([&] { return solve(equation, unknown, rhs, options); });
    const std::int64_t before = set_ups_so_far();
    EXPECT_EQ(outcome_of([&] { return solver.solve(equation, unknown, rhs, options); }), expected);
    return set_ups_so_far() > before;
}

TEST(Solver, KeepsItsSetUpForNewDataOfEveryOperator) {
    for (const Operator op : all_operators) {
        SCOPED_TRACE(name_of(op));
        Manufactured problem({op, Walls::periodic, {24, 24}, l_shaped_level()});
        const SolveOptions options{.remove_mean = true};
        Solver solver;
        EXPECT_TRUE(expect_as_solve(solver, problem.equation(), problem.u, problem.rhs, options));
        set_to(problem.rhs, [](Point x, int component) { return 3 + exact_solution(x, component); });
        EXPECT_FALSE(expect_as_solve(solver, problem.equation(), problem.u, problem.rhs, options));

        const Unknown upper = Unknown(problem.u).levels(1, 1);
        EXPECT_TRUE(expect_as_solve(solver, problem.equation(), upper, problem.rhs));
        set_to(problem.u, [](Point x, int component) { return 7 * exact_solution(x, component); });
        EXPECT_FALSE(expect_as_solve(solver, problem.equation(), upper, problem.rhs))
            << "new values on the level below";
    }
}

class SolverChanges : public ::testing::Test {
protected:
    SolverChanges() {
        set_values(rhs, [](const Stored& at) { return noise(at.point, 0); });
        set_values(alpha, [](const Stored& at) { return 1 + at.point.x; });
        sets_up();
    }

    bool sets_up() { return expect_as_solve(solver, equation, Unknown(u).with(walls), rhs); }
    void expect_one_set_up() {
        EXPECT_TRUE(sets_up());
        EXPECT_FALSE(sets_up());
    }

    Layout layout{runtime(), Geometry({.cells = {20, 12}}), 8};
    Field<double> u{layout, {.name = "u"}};
    Field<double> rhs{layout, {.name = "rhs"}};
    Field<double> alpha{layout, {.name = "alpha"}};
    Helmholtz equation{.alpha = alpha};
    Boundaries walls = dirichlet(0);
    Solver solver;
};

TEST_F(SolverChanges, Numbers) {
    for (double* number : {&equation.a, &equation.b, &equation.beta.number}) {
        *number = 40;
        expect_one_set_up();
    }
}

TEST_F(SolverChanges, ACoefficientWrittenOnOneRank) {
    if (layout.owners().front() == runtime().ranks().rank()) {
        HostBox<double> values = alpha.to_host(0);
        values(values.points().lo) = 1e4;
        alpha.from_host(values);
    }
    expect_one_set_up();
}

TEST_F(SolverChanges, ACoefficientReplacedOrMoved) {
    alpha = Field<double>(layout, {.name = "alpha"});
    expect_one_set_up();
    const Field<double> moved = std::move(alpha);
    equation.alpha = moved;
    expect_one_set_up();
}

TEST_F(SolverChanges, Walls) {
    for (const WallCondition condition : {dirichlet(2), neumann(2), robin(3, 1, 2)}) {
        walls.on(Side::high(1), condition);
        expect_one_set_up();
    }
    walls = rising_wall();
    EXPECT_TRUE(sets_up());
    EXPECT_TRUE(sets_up());
}

TEST_F(SolverChanges, Layout) {
    equation.alpha = 1.0;
    expect_one_set_up();
    const Layout other(runtime(), layout.geometry(), 4);
    u = Field<double>(other, {.name = "u"});
    rhs = Field<double>(other, {.name = "rhs"});
    set_values(rhs, [](const Stored& at) { return noise(at.point, 0); });
    expect_one_set_up();
}

TEST_F(SolverChanges, NothingAfterBadData) {
    Field<double> bad(layout, {.name = "bad"});
    set_values(bad, [](const Stored& /*at*/) { return HUGE_VAL; });
    EXPECT_THROW(solver.solve(equation, Unknown(u).with(walls), bad), Error);
    EXPECT_FALSE(sets_up());
}

}  // namespace
}  // namespace ashlar::test
