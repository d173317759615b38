#include "ashlar/base/box.hpp"

#include <cmath>
#include <limits>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "ashlar/base/numerics/box_lists.hpp"
#include "support/boxes.hpp"

namespace ashlar::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr Box space{-5, 4};
constexpr Box beyond_space = space.grown(1);

TEST(Box, CountsPast32Bits) {
    const Box box = Box::of_extent(2048).shifted(-7);
    EXPECT_EQ(box.size(), 8589934592);
    EXPECT_EQ(box.ordinal(box.hi), 8589934591);
    EXPECT_EQ(box.point(8589934591), box.hi);
}

TEST(Box, IsEmptyWhenAnyAxisIs) {
    const Box twice_reversed{{3, 3, 0}, {0, 0, 5}};
    EXPECT_TRUE(twice_reversed.empty());
    EXPECT_EQ(twice_reversed.size(), 0);
    EXPECT_TRUE(Box{}.empty());
    EXPECT_TRUE(Box::of_extent(1).contains(twice_reversed));
}

TEST(Box, NumbersItsPointsWithXFastest) {
    const Box box{{-2, 1, -1}, {1, 3, 0}};
    int count = 0;
    for_each_point(box, [&](Index point) {
        EXPECT_EQ(point, box.lo + Index(count % 4, count / 4 % 3, count / 12));
        EXPECT_EQ(box.ordinal(point), count);
        EXPECT_EQ(box.point(count), point);
        ++count;
    });
    EXPECT_EQ(count, 24);
}

TEST(Box, IntersectsInTheCommonPoints) {
    Dice dice(1);
    for (int trial = 0; trial < 100; ++trial) {
        const Box a = random_box(dice, space);
        const Box b = random_box(dice, space);
        const auto in_both = [&](Index point) { return a.contains(point) && b.contains(point); };
        EXPECT_THAT(miscovered({a & b}, beyond_space, in_both), IsEmpty());
        EXPECT_EQ(overlap(a, b), !miscovered({}, space, in_both).empty());
    }
}

TEST(Index, DividesTowardsMinusInfinity) {
    for (int divisor = 1; divisor <= 5; ++divisor) {
        for (int n = -11; n <= 11; ++n) {
            EXPECT_EQ(floor_divide(Index(n), divisor), Index(int(std::floor(double(n) / divisor))));
            EXPECT_EQ(ceil_divide(Index(n), Index(divisor)), Index(int(std::ceil(double(n) / divisor))));
        }
    }
    EXPECT_EQ(floor_divide(std::numeric_limits<int>::min(), 2), -(1 << 30));
}

TEST(Box, CoarsensToTheCellsThatHoldAnyOfIt) {
    Dice dice(2);
    for (int trial = 0; trial < 100; ++trial) {
        const Box box = random_box(dice, space);
        const Index ratio = random_index(dice, 1, 4);
        const auto holds_some = [&](Index cell) { return overlap({cell * ratio, cell * ratio + ratio - 1}, box); };
        EXPECT_THAT(miscovered({box.coarsened(ratio)}, beyond_space, holds_some), IsEmpty());
        EXPECT_EQ(box.refined(ratio).size(), box.size() * ratio.product());
        EXPECT_EQ(box.refined(ratio).coarsened(ratio), box);
    }
}

TEST(Boxes, KeepExactlyThePointsOutsideTheHolesThroughSubtractAndCoalesce) {
    Dice dice(3);
    for (int trial = 0; trial < 100; ++trial) {
        std::vector<Box> boxes = random_partition(dice, space, 3);
        const std::vector<Box> holes = random_boxes(dice, beyond_space, dice.roll(1, 4));
        const auto is_left = [&](Index point) { return space.contains(point) && times_covered(holes, point) == 0; };
        for (const Box& hole : holes) detail::subtract(boxes, hole);
        EXPECT_THAT(miscovered(boxes, beyond_space, is_left), IsEmpty());
        for (const Box& box : boxes) EXPECT_FALSE(box.empty());

        detail::coalesce(boxes);
        EXPECT_THAT(miscovered(boxes, beyond_space, is_left), IsEmpty());
        for (const Box& a : boxes)
            for (const Box& b : boxes) EXPECT_NE(hull(a, b).size(), a.size() + b.size());
    }
}

TEST(Boxes, StayLongInXWhenAHoleIsCut) {
    std::vector<Box> boxes{Box::of_extent({3, 3, 1})};
    detail::subtract(boxes, {{1, 1, 0}, {1, 1, 0}});
    EXPECT_THAT(boxes, testing::IsSupersetOf({Box{{0, 0, 0}, {2, 0, 0}}, Box{{0, 2, 0}, {2, 2, 0}}}));
}

TEST(Boxes, AreChoppedFromTheLowCorner) {
    Dice dice(4);
    for (int trial = 0; trial < 100; ++trial) {
        const Box box = random_box(dice, space);
        const Index extent = random_index(dice, 1, 6);
        std::vector<Box> pieces;
        detail::chop(box, extent, pieces);
        EXPECT_THAT(miscovered(pieces, beyond_space, [&](Index point) { return box.contains(point); }), IsEmpty());
        for (const Box& piece : pieces) EXPECT_EQ(piece, Box::of_extent(extent).shifted(piece.lo) & box);
    }
}

TEST(Boxes, SurviveChoppingWithNoLimitOrNoPoints) {
    std::vector<Box> pieces;
    detail::chop(space, std::numeric_limits<int>::max(), pieces);
    detail::chop({}, 2, pieces);
    EXPECT_THAT(pieces, ElementsAre(space));
}

}  // namespace
}  // namespace ashlar::test
