#include "ashlar/base/inputs.hpp"

#include "ashlar/formula/formula.hpp"
#include "support/testing.hpp"

namespace ashlar::test {
namespace {

Formula read_f(Inputs& inputs, const std::string& fallback = "") {
    return Formula::from_inputs(runtime(), inputs, "f", fallback, "a formula", {{"x"}});
}

std::string refusal_of_file(const std::string& text) {
    return refusal([&] {
        Inputs inputs(text);
        read_f(inputs);
        inputs.finish();
    });
}

TEST(FormulaKey, NeedsNoQuotes) {
    for (const char* text : {"f = if(x <= 2 and x != 1, 2 * x, 0)  # a comment", "f = \"if(x==2, 4, 0)\"",
                             "f=x*(x>=2)*2", "f = 4*(2 - \\\n x == 0)", "f = x + \\\r\n x\r\n"}) {
        Inputs inputs(text);
        EXPECT_EQ(read_f(inputs).at({2}), 4) << text;
    }
    Inputs typed(detail::CommandLine{.program = "", .file = "", .settings = {"f=x ^ 2", "+", "1"}}, "f = 0");
    EXPECT_EQ(read_f(typed).at({3}), 10);
}

TEST(FormulaKey, IsOptionalWithoutADefault) {
    Inputs unset;
    EXPECT_FALSE(read_f(unset));
    Inputs lifted("f = none");
    EXPECT_FALSE(read_f(lifted));
    Inputs usual;
    EXPECT_EQ(read_f(usual, "3*x").at({2}), 6);
}

TEST(FormulaKey, TakesDefinitionsInAnyOrderAndSavesThem) {
    Inputs inputs("f = a*r\ndefine.r = x + b\ndefine.a = 2*b\ndefine.b = 1/4\ndefine.n = 8\ncells = 2*n");
    EXPECT_EQ(read_f(inputs).at({3.75}), 2);
    EXPECT_EQ(inputs.get("cells", 0, ""), 16);
    inputs.finish();

    Inputs again(inputs.settings());
    EXPECT_EQ(read_f(again).at({3.75}), 2);
    EXPECT_EQ(again.get("cells", 0, ""), 16);
    again.finish();
    EXPECT_EQ(again.settings(), inputs.settings());
}

TEST(FormulaKey, IsRefusedByItsKeyAndLine) {
    EXPECT_THAT(refusal_of_file("\nf = 1 + y"), testing::StartsWith("inputs:2: f: column 5: 'y' is not a name"));
    EXPECT_THAT(refusal_of_file("f = a\ndefine.a = 2 +* 3"), mentions("inputs:1: f: column 4 of define.a (inputs:2)"));
    EXPECT_THAT(refusal_of_file("f = a\ndefine.a = b\ndefine.b = a"), mentions("'a' is defined in terms of itself"));
    EXPECT_THAT(refusal_of_file("f = x\ndefine.x = 1"), mentions("two meanings", "define.x (inputs:2)"));
    EXPECT_THAT(refusal_of_file("f = pi\ndefine.pi = 3"), mentions("two meanings"));
    EXPECT_THAT(refusal_of_file("f = radius\ndefine.radius = 1\ndefine.raduis = 2"),
                mentions("inputs:3: define.raduis: no number or formula uses"));
    EXPECT_THAT(refusal_of_file("f = log(0)"), mentions("inputs:1: f: the formula is -inf"));
}

}  // namespace
}  // namespace ashlar::test
