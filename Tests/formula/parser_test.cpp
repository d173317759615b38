#include "ashlar/formula/formula.hpp"
#include "formula/random_formula.hpp"
#include "support/testing.hpp"

namespace ashlar::test {
namespace {

// At x = 0.5 and y = 2.
double value_of(const std::string& text) { return Formula(runtime(), text, {{"x", "y"}}).at({0.5, 2}); }

std::string refusal_of(const std::string& text) {
    return refusal([&] { value_of(text); });
}

std::string repeated(const std::string& text, int count) {
    std::string all;
    for (int n = 0; n < count; ++n) all += text;
    return all;
}

TEST(Formula, BindsAsMathematicsDoes) {
    const std::pair<const char*, double> cases[] = {
        {"1 + y*3", 7},      {"1 - y - 3", -4},     {"8/y/2", 2},      {"-y^2", -4},
        {"y^-1", 0.5},       {"y^3^y", 512},        {"y**4", 16},      {"(-y)^3", -8},
        {"3 * -y", -6},      {"1 - -y", 3},         {"+y", 2},         {"1.5d1 + .5", 15.5},
        {"1E-1*y", 0.2},     {"1/y*4", 2},          {"x + 1 < y", 1},  {"y >= 2", 1},
        {"y > 2", 0},        {"y != 2", 0},         {"not y == 3", 1}, {"!x", 0},
        {"1 or 0 and 0", 1}, {"x && y", 1},         {"x > 1 || y", 1}, {"x < 1 and y < 1", 0},
        {"mod(-x, y)", 1.5}, {"min(3, y, x)", 0.5}, {"MAX(x, y)", 2},  {"\u00A0y\t", 2}};
    for (const auto& [text, value] : cases) EXPECT_EQ(value_of(text), value) << text;
}

TEST(Formula, NegatesTightlyByTheMarkAndLooselyByTheWord) {
    const std::pair<const char*, double> cases[] = {{"!(x > 0.5)*2 + 1", 3},
                                                    {"not (x > 0.5)*2 + 1", 0},
                                                    {"!y == 1", 0},
                                                    {"not y == 1", 1},
                                                    {"3*!(y - 2)", 3},
                                                    {"!!y", 1},
                                                    {"-!0", -1},
                                                    {"!-y", 0},
                                                    {"!y^0", 0},
                                                    {"y^!y", 1}};
    for (const auto& [text, value] : cases) EXPECT_EQ(value_of(text), value) << text;
    EXPECT_THAT(refusal_of(repeated("!", 5000) + "y"), mentions("limit of 64"));
}

TEST(Formula, HasTheUsualFunctions) {
    const std::pair<const char*, double> cases[] = {{"sin(pi/3*x)", 0.5},
                                                    {"cos(pi*y/6)", 0.5},
                                                    {"tan(pi*x/2)", 1},
                                                    {"asin(x)", pi / 6},
                                                    {"acos(x)", pi / 3},
                                                    {"atan(y*x)", pi / 4},
                                                    {"atan2(y, -y)", 0.75 * pi},
                                                    {"exp(y)", 7.38905609893065},
                                                    {"log(y)", 0.6931471805599453},
                                                    {"log10(500*y)", 3},
                                                    {"sinh(log(y))", 0.75},
                                                    {"cosh(log(y))", 1.25},
                                                    {"tanh(log(y))", 0.6},
                                                    {"erf(x)", 0.5204998778130465},
                                                    {"sqrt(8*y)", 4},
                                                    {"pow(16, x)", 4},
                                                    {"abs(-y)", 2},
                                                    {"floor(-x)", -1},
                                                    {"ceil(x)", 1}};
    for (const auto& [text, value] : cases) EXPECT_NEAR(value_of(text), value, 2e-15) << text;
}

TEST(Formula, EvaluatesOnlyTheSideThatCounts) {
    EXPECT_EQ(value_of("if(x > 1, log(x - 1), 7)"), 7);
    EXPECT_EQ(value_of("x > 1 and 1/(y - 2) > 0"), 0);
    EXPECT_EQ(value_of("if(0, 1/0, y)"), 2);
    const WithoutTraps nan_is_meant;
    for (const char* text : {"min(sqrt(-y), 1)", "min(1, sqrt(-y))", "max(sqrt(-y), 1)", "max(1, sqrt(-y))"})
        EXPECT_TRUE(std::isnan(value_of(text))) << text;
}

TEST(Formula, AgreesWithCompiledCodeOnRandomTrees) {
    Dice dice(5);
    for (int trial = 0; trial < 300; ++trial) {
        const RandomFormula random = RandomFormula::of_depth(1 + trial % 7, dice);
        const Formula formula(runtime(), random.text, {{"x", "y", "z"}});
        for (const Point at : {Point{0.1, 0.7, -0.4}, {0.9, 0.2, 0.35}})
            ASSERT_EQ(formula.at({at.x, at.y, at.z}), random.value(at)) << random.text;
    }
}

TEST(Formula, NamesTheColumnAndTheCause) {
    EXPECT_THAT(refusal_of("1 + 2x"),
                testing::EndsWith("column 6: an operator is missing before 'x'; write * for a product\n"
                                  "    1 + 2x\n         ^"));
    EXPECT_THAT(refusal_of("x + z"), mentions("column 5", "'z' is not a name here; use x, y, pi"));
    EXPECT_THAT(refusal_of("ln(x)"), mentions("column 1", "not a function", "log10"));
    EXPECT_THAT(refusal_of("sin x"), mentions("column 1", "write sin(...)"));
    EXPECT_THAT(refusal_of("2*(x + (y)"), mentions("column 3", "never closed"));
    EXPECT_THAT(refusal_of("x)"), mentions("column 2", "closes none"));
    EXPECT_THAT(refusal_of("x *"), mentions("column 4", "missing at the end"));
    EXPECT_THAT(refusal_of(""), mentions("column 1", "missing at the end"));
    EXPECT_THAT(refusal_of("0,5*x"), mentions("column 2", "0.5"));
    EXPECT_THAT(refusal_of("1 + atan2(x)"), mentions("column 5", "takes 2 arguments, and has 1"));
    EXPECT_THAT(refusal_of("0 < x < 1"), mentions("column 7", "join two with 'and'"));
    EXPECT_THAT(refusal_of("if(x = 1, 2, 3)"), mentions("column 6", "=="));
    EXPECT_THAT(refusal_of("\u00A0x \u2212 1"), mentions("column 4", "'\u2212'", "ASCII"));
    EXPECT_THAT(refusal_of("x + 1e999"), mentions("column 5", "does not fit"));
    EXPECT_THAT(refusal_of("1/0"), mentions("inf everywhere"));
}

TEST(Formula, KeepsToItsLimits) {
    EXPECT_EQ(value_of(repeated("(", 64) + "y" + repeated(")", 64)), 2);
    EXPECT_THAT(refusal_of(repeated("(", 65) + "y" + repeated(")", 65)), mentions("limit of 64"));
    EXPECT_THAT(refusal_of(repeated("y^", 5000) + "y"), mentions("limit of 64"));
    EXPECT_EQ(value_of(repeated("y+", 2047) + "y"), 4096);
    EXPECT_THAT(refusal_of(repeated("y+", 2048) + "y"), mentions("limit of 4096"));
    EXPECT_THAT(refusal_of(repeated(" ", 16384) + "y"), mentions("limit is 16384"));

    std::string tree = "y";
    for (int depth = 0; depth < 7; ++depth) tree = '(' + tree + '+' + tree + ')';
    EXPECT_EQ(value_of(tree), 256);
    EXPECT_THAT(refusal_of(tree + '+' + tree), mentions("limit of 7 partial results"));

    FormulaNames doubling{{"a0"}};
    for (int n = 0; n < 50; ++n)
        doubling.definitions["a" + std::to_string(n + 1)] = "a" + std::to_string(n) + "*a" + std::to_string(n);
    EXPECT_THAT(refusal([&] { return Formula(runtime(), "a50", doubling); }), mentions("limit of 4096"));
}

TEST(Formula, OffersTheCoordinatesThatTheMeshHas) {
    const auto on = [](const DomainSpec& mesh, const char* text) {
        return Formula(runtime(), text, place_and_time(Geometry(mesh))).at({2, pi / 3, pi / 2, 7});
    };
    EXPECT_EQ(on({.cells = {4, 4}}, "x*t"), 14);
    EXPECT_THAT(refusal([&] { on({.cells = {4, 4}}, "z"); }), mentions("use x, y, t, pi"));
    EXPECT_EQ(on({.cells = {4, 4}, .coordinates = Coordinates::cylindrical}, "r*z"), 2 * pi / 3);
    EXPECT_NEAR(on({.cells = {4, 4, 4}, .coordinates = Coordinates::cylindrical}, "x + 10*y"), 20, 1e-14);
    EXPECT_NEAR(on({.cells = {4, 4, 4}, .coordinates = Coordinates::spherical}, "x + y^2 + 10*z"), 13, 1e-14);
    EXPECT_THAT(refusal([&] { on({.cells = {4, 4}, .coordinates = Coordinates::spherical}, "x"); }),
                mentions("use r, theta, t, z"));
}

TEST(Formula, RefusesAnotherNumberOfValues) {
    EXPECT_THAT(refusal([] { return Formula(runtime(), "x", {{"x"}}).at({1, 2}); }),
                mentions("has 1 variables", "gives it 2"));
    EXPECT_THAT(refusal([] { return Formula().evaluator(); }), mentions("no formula"));
}

}  // namespace
}  // namespace ashlar::test
