#include <ashlar/ashlar.hpp>

#include "formula/random_formula.hpp"
#include "support/fields.hpp"
#include "support/testing.hpp"

namespace ashlar::test {
namespace {

Layout layout_of(const DomainSpec& mesh, int max_box) { return {runtime(), Geometry(mesh), max_box}; }

void set_by_kernel(Field<double>& field, const Formula& formula) {
    const Formula::Evaluator value = formula.evaluator();
    const Metric metric = field.layout().metric();
    const Centring centring = field.centring();
    for_each_cell("evaluate", writes(field), [=] ASHLAR_KERNEL(int i, int j, int k, View<double> u) {
        u(i, j, k) = value(metric.position(i, j, k, centring));
    });
}

TEST(FormulaKernels, AgreeWithCompiledCodeOnAnyMesh) {
    const DomainSpec meshes[] = {{.cells = {301}, .first_index = {-7}},
                                 {.cells = {11, 13}, .grading = {3, 1}},
                                 {.cells = {5, 4, 11}, .lo = {-1, 0, 0}}};
    Dice dice(11);
    for (int trial = 0; trial < 36; ++trial) {
        const RandomFormula random = RandomFormula::of_depth(2 + trial % 5, dice);
        const Formula formula(runtime(), random.text, {{"x", "y", "z"}});
        Field<double> u(layout_of(meshes[trial % 3], trial % 2 == 0 ? 1024 : 7),
                        {.name = "u", .centring = trial % 4 == 3 ? Centring::node() : Centring::cell()});
        const auto expected = [&](const Stored& at) {
            return random.value(u.geometry().host_position(at.point, u.centring()));
        };
        fill(u, formula, {});
        EXPECT_TRUE(holds(u, expected)) << random.text;
        fill(u, 0);
        set_by_kernel(u, formula);
        EXPECT_TRUE(holds(u, expected)) << random.text;
    }
}

TEST(FormulaKernels, HaveTheHostsFunctionsAndItsDeepestStack) {
    Field<double> u(layout_of({.cells = {9}}, 1024), {.name = "u"});
    Field<double> v(u.layout(), {.name = "v"});
    std::string tree = "x";
    for (int depth = 0; depth < 7; ++depth) tree = "(" + tree + "-" + tree + "/3)";
    for (const std::string& text : std::vector<std::string>{"sin(x)",
                                                            "cos(x)",
                                                            "tan(x)",
                                                            "asin(x)",
                                                            "acos(x)",
                                                            "atan(x)",
                                                            "atan2(0.3, x)",
                                                            "exp(x)",
                                                            "log(x)",
                                                            "log10(x)",
                                                            "sinh(x)",
                                                            "cosh(x)",
                                                            "tanh(x)",
                                                            "erf(x)",
                                                            "sqrt(x)",
                                                            "x^3",
                                                            "2^x",
                                                            "ceil(3*x)",
                                                            "min(x, 0.3)",
                                                            "x == 0.5",
                                                            "x != 0.5",
                                                            "if(x > 0.5, log(x - 0.5), sqrt(0.5 - x))",
                                                            tree}) {
        const Formula formula(runtime(), text, {{"x", "y", "z"}});
        fill(u, formula, {});
        set_by_kernel(v, formula);
        EXPECT_EQ(digest(u), digest(v)) << text;
        set_values(v, [&](const Stored& at) { return formula.at({u.geometry().coordinate(0, at.point.x), 0, 0}); });
        axpy(v, -1, u);
        EXPECT_LT(norm_max(v), 2e-15) << text;
    }
}

TEST(FormulaKernels, TakeNumbersAndFieldsOfAnyTypeAndCentring) {
    const Layout layout = layout_of({.cells = {10, 9}, .hi = {10, 9}}, 4);
    Field<double> u(layout, {.name = "u", .components = 2, .ghosts = 2});
    Field<double> on_nodes(layout, {.name = "n", .centring = Centring::node(), .ghosts = 1});
    Field<float> on_faces(layout, {.name = "f", .centring = Centring::face(1)});
    Field<int> counts(layout, {.name = "c"});
    set_values(u, [](const Stored& at) { return at.point.x + 100 * at.component; });
    set_values(on_nodes, [](const Stored& at) { return at.point.x * at.point.y; });
    set_values(on_faces, [](const Stored& at) { return at.point.y; });
    set_values(counts, [](const Stored& at) { return at.point.x - at.point.y; });

    FormulaNames names = place_and_time(layout.geometry());
    names.variables.insert(names.variables.end(), {"u", "n", "f", "c"});
    const Formula formula(runtime(), "t*u + (n - x*y) + (f - y) + 1000*c", names);
    fill(u.subfield(1), formula, {2, u.subfield(1), on_nodes, on_faces, counts});
    EXPECT_TRUE(holds(u, [](const Stored& at) {
        const int before = at.point.x + 100 * at.component;
        return at.is_ghost || at.component == 0 ? before : 2 * before + 1000 * (at.point.x - at.point.y);
    }));

    const Field<double> unwritten(layout, {.name = "w"}, Unwritten{});
    EXPECT_THAT(refusal([&] { fill(u, formula, {}); }), mentions("'u' has 2 components"));
    EXPECT_THAT(refusal([&] { fill(on_nodes, formula); }), mentions("has 8 variables", "gives it 4"));
    EXPECT_THAT(refusal([&] { fill(on_nodes, formula, {0, 0, 0, 0, counts}); }), mentions("'c'", "another centring"));
    EXPECT_THAT(refusal([&] { fill(u.subfield(0), formula, {0, 0, 0, 0, unwritten}); }), mentions("'w'"));
}

std::int64_t count_nans(const Field<double>& field, Formula::Evaluator value) {
    return reduce_sum("count", over(field.layout()),
                      [=] ASHLAR_KERNEL(int i, int j, int /*k*/) { return int{std::isnan(value(i, j))}; });
}

TEST(FormulaKernels, GiveNanForAnotherNumberOfValues) {
    const Field<double> u(layout_of({.cells = {4}}, 4), {.name = "u"});
    const Formula of_one(runtime(), "x", {{"x"}});
    EXPECT_EQ(count_nans(u, of_one.evaluator()), 4);
}

TEST(FormulaWalls, ContinueALinearFieldAndKeepTheirFormulas) {
    const Layout layout = layout_of({.cells = {8, 8}}, 4);
    const auto formula = [&](const char* text) { return Formula(runtime(), text, place_and_time(layout.geometry())); };
    Boundaries walls(dirichlet(formula("2*x + 4*y + t")));
    walls.on(Side::low(0), neumann(formula("-2")))
        .on(Side::high(0), robin(2, 0.125, formula("2*(2*x + 4*y + t) + 0.25")));
    Field<double> u(layout, {.name = "u", .ghosts = 1, .boundaries = walls});
    fill(u, formula("2*x + 4*y + t"), {3});
    fill_ghosts(u, 3);
    EXPECT_TRUE(holds(u, [](const Stored& at) { return (2 * at.point.x + 4 * at.point.y + 3) / 8.0 + 3; }));
    EXPECT_THAT(refusal([] { return dirichlet(Formula(runtime(), "x", {{"x"}})); }), mentions("a wall", "gives it 4"));
}

TEST(FormulaWalls, ServeASolve) {
    const Layout layout = layout_of({.cells = {8, 8}}, 8);
    const Formula harmonic(runtime(), "1 + x*y", place_and_time(layout.geometry()));
    Field<double> u(layout, {.name = "u", .ghosts = 1, .boundaries = dirichlet(harmonic)});
    Field<double> other(layout, {.name = "other"});
    solve(Poisson{}, u, other);
    fill(other, harmonic);
    axpy(other, -1, u);
    EXPECT_LT(norm_max(other), 1e-9);
}

}  // namespace
}  // namespace ashlar::test
