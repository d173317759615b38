#include "ashlar/io/picture/scale.hpp"

#include <limits>

#include "support/testing.hpp"

namespace ashlar::detail {
namespace {

using testing::ElementsAre;

std::vector<std::string> labels(const Scale& scale, double gap) {
    std::vector<std::string> texts;
    for (const Tick& tick : scale.ticks(gap)) texts.push_back(tick.label);
    return texts;
}

TEST(Scale, LabelsBothEndsAndRoundNumbersClearOfThem) {
    EXPECT_THAT(labels({0, 1}, 0.15), ElementsAre("0", "0.2", "0.4", "0.6", "0.8", "1"));
    EXPECT_THAT(labels({-1.0412, 2.3}, 0.2), ElementsAre("-1.041", "0", "1", "2.3"));
    EXPECT_THAT(labels({0, 1}, 0.9), ElementsAre("0", "1"));
}

TEST(Scale, LabelsPowersOfTenWhenLogarithmic) {
    EXPECT_THAT(labels({1e-3, 50, true}, 0.1), ElementsAre("0.001", "0.01", "0.1", "1", "10", "50"));
    EXPECT_THAT(labels({1, 20, true}, 0.1), ElementsAre("1", "2", "5", "10", "20"));
    EXPECT_THAT(labels({1e-300, 1e300, true}, 0.3), ElementsAre("1e-300", "1", "1e+300"));
    EXPECT_THAT(labels({2, 4, true}, 0.2), ElementsAre("2", "2.5", "3", "4"));
}

TEST(Scale, TellsCloseEndsApart) {
    EXPECT_THAT(labels({1, 1 + 1e-9}, 0.4), ElementsAre("1", "1.0000000005", "1.000000001"));
    EXPECT_THAT(labels({1, 1 + 0x1p-52}, 0.1), ElementsAre("1", "1.0000000000000002"));
}

TEST(Scale, PutsEqualEndsInTheMiddle) {
    const Scale scale{3, 3};
    EXPECT_THAT(labels(scale, 0.1), ElementsAre("3"));
    EXPECT_EQ(scale.fraction(2), 0);
    EXPECT_EQ(scale.fraction(3), 0.5);
    EXPECT_EQ(scale.fraction(4), 1);
}

TEST(Scale, SpansTheLargestAndSmallestNumbers) {
    constexpr double most = std::numeric_limits<double>::max();
    EXPECT_EQ((Scale{-most, most}.fraction(0)), 0.5);
    EXPECT_THAT(labels({-most, most}, 0.2), ElementsAre("-1.798e+308", "-1e+308", "0", "1e+308", "1.798e+308"));
    EXPECT_THAT(labels({0, 1e-320}, 0.1), ElementsAre("0", "1e-320"));
}

}  // namespace
}  // namespace ashlar::detail
