// From sets of tiles to boxes on ranks.

#include "ashlar/mesh/layout.hpp"

#include <limits>

#include "ashlar/base/numerics/box_lists.hpp"
#include "ashlar/mesh/layout/partition.hpp"
#include "support/fields.hpp"

namespace ashlar::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr Box space{-5, 4};

const Communicator& ranks() { return runtime().ranks(); }

void expect_members(const Region& region, const std::function<bool(Index)>& is_member) {
    std::vector<Box> points;
    for_each_point(space.grown(1), [&](Index point) {
        EXPECT_EQ(region.contains(point), is_member(point)) << to_string(point);
        if (is_member(point)) points.push_back({point, point});
    });
    EXPECT_EQ(region.size(), std::ssize(points));
    EXPECT_EQ(region.empty(), points.empty());
    EXPECT_TRUE(region == Region(points));
    EXPECT_THAT(miscovered(region.boxes(), space.grown(1), is_member), IsEmpty());
}

TEST(Region, DoesSetArithmetic) {
    Dice dice(1);
    for (int trial = 0; trial < 30; ++trial) {
        const std::vector<Box> a = random_boxes(dice, space, dice.roll(0, 12));
        const std::vector<Box> b = random_boxes(dice, space, dice.roll(0, 12));
        const auto in_a = [&](Index point) { return times_covered(a, point) > 0; };
        const auto in_b = [&](Index point) { return times_covered(b, point) > 0; };
        expect_members(Region(a) | Region(b), [&](Index point) { return in_a(point) || in_b(point); });
        expect_members(Region(a) & Region(b), [&](Index point) { return in_a(point) && in_b(point); });
        expect_members(Region(a) - Region(b), [&](Index point) { return in_a(point) && !in_b(point); });
    }
}

TEST(Region, JoinsThePiecesOfSeparateBoxes) {
    Dice dice(2);
    const Box left{{-5, -3, -2}, {-1, 4, 3}};
    const Box right{{1, -5, 0}, {4, 1, 4}};
    std::vector<Box> pieces = random_partition(dice, left, 30);
    detail::chop(right, 2, pieces);
    pieces.emplace_back();
    EXPECT_THAT(Region(pieces).boxes(), ElementsAre(left, right));
}

// Dense rows are sorted in another way than sparse ones.
TEST(Region, IsTheSameFromItsPointsInAnyOrder) {
    Dice dice(3);
    for (const int count : {5, 2000}) {
        std::vector<Box> points;
        while (std::ssize(points) < count) {
            const Index point{dice.roll(-5, 4), dice.roll(-5, 4), dice.roll(-5, 4)};
            points.push_back({point, point});
        }
        expect_members(Region(points), [&](Index point) { return times_covered(points, point) > 0; });
    }
}

TEST(Region, RefusesMoreRowsThanARankShouldHold) {
    EXPECT_THAT(refusal([] { return Region(Box::of_extent(100000)); }), mentions("10000000000 rows", "more ranks"));
}

TEST(BoxTree, FindsWhatAScanOfAllBoxesFinds) {
    Dice dice(3);
    for (const int count : {0, 1, 2, 3, 17, 300}) {
        const std::vector<Box> boxes = random_boxes(dice, {-50, 50}, count);
        const detail::BoxTree tree(boxes);
        for (const Box& target : random_boxes(dice, {-60, 60}, 50)) {
            std::vector<int> visits(count);
            tree.for_each_overlap(target, [&](int number, const Box& box) {
                EXPECT_EQ(box, boxes[number]);
                ++visits[number];
            });
            for (int number = 0; number < count; ++number) EXPECT_EQ(visits[number], overlap(boxes[number], target));
        }
    }
}

TEST(Tiling, WrapsCellsAroundPeriodicSidesAndEndsThemAtWalls) {
    Dice dice(4);
    for (int trial = 0; trial < 50; ++trial) {
        const Geometry geometry = random_geometry(dice, 9);
        const Tiling tiling(geometry, random_index(dice, 1, 4));
        const Box cells = random_box(dice, geometry.domain().grown(10 * geometry.active()));
        std::vector<Box> expected;
        for_each_point(cells, [&](Index cell) {
            const Index image = wrapped(geometry, cell);
            const Index tile = floor_divide(image - geometry.domain().lo, tiling.edge());
            if (geometry.domain().contains(image)) expected.push_back({tile, tile});
        });
        std::vector<Box> tiles;
        tiling.append_tiles_over(cells, tiles);
        EXPECT_TRUE(Region(tiles) == Region(expected)) << "trial " << trial;
    }
}

TEST(Dealing, GivesEachTileToOneRankHoweverManyOfferedIt) {
    for (int seed = 0; seed < 30; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice(seed);
        const Geometry geometry = random_geometry(dice, 20);
        const Tiling tiling(geometry, random_index(dice, 1, 4));
        const std::vector<Box> wanted = random_boxes(dice, tiling.all(), dice.roll(0, 5));
        std::vector<Box> offered;
        for (const Box& box : wanted) {
            const int offerer = dice.roll(0, ranks().size() - 1);
            if (dice.one_in(2) || offerer == ranks().rank()) offered.push_back(box);
        }
        const auto is_wanted = [&](Index cell) {
            const Index tile = floor_divide(cell - geometry.domain().lo, tiling.edge());
            return geometry.domain().contains(cell) && times_covered(wanted, tile) > 0;
        };
        for (const Region& share : {detail::partition_tiles(ranks(), tiling, Region(offered)).tiles,
                                    detail::partition_known_tiles(ranks(), tiling, wanted)})
            EXPECT_THAT(miscovered(Layout(runtime(), tiling, share).boxes(), geometry.domain().grown(3), is_wanted),
                        IsEmpty());
    }
}

double share_of_cells(const Layout& layout) {
    return double(layout.local_cell_count()) * ranks().size() / double(layout.cell_count());
}

TEST(Dealing, BalancesTilesThatOneRankOffersAndBoxesOfUnequalSize) {
    for (const std::vector<int>& cells : {std::vector{5001}, {300, 411}, {100, 90, 125}, {8, 8, 3000}}) {
        const Geometry geometry({.cells = cells});
        const Tiling tiling(geometry);
        const Region offered = ranks().is_root() ? Region(tiling.all()) : Region();
        EXPECT_NEAR(share_of_cells(Layout(runtime(), tiling, detail::partition_tiles(ranks(), tiling, offered).tiles)),
                    1, 0.1);

        std::vector<Box> boxes;
        detail::chop(geometry.domain(), 16, boxes);
        EXPECT_NEAR(share_of_cells(Layout(runtime(), geometry, boxes)), 1, 0.1);
    }
}

TEST(Dealing, SpreadsAThinShellWithinATenthFromTwentyTilesARank) {
    const Tiling tiling(Geometry({.cells = {256, 256, 256}}));
    for (int radius = 4; radius < 30; ++radius) {
        std::vector<Box> shell;
        for_each_point(tiling.all(), [&](Index tile) {
            const int squared = square(tile.x) + square(tile.y) + square(tile.z);
            if (square(radius) <= squared && squared < square(radius + 2)) shell.push_back({tile, tile});
        });
        if (std::ssize(shell) < std::int64_t{20} * ranks().size()) continue;
        const Layout layout(runtime(), tiling, detail::partition_known_tiles(ranks(), tiling, shell));
        EXPECT_LT(share_of_cells(layout), 1.1) << radius;
    }
}

TEST(Layout, CoversItsDomainWithinTheLargestEdge) {
    for (int seed = 0; seed < 30; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice(seed);
        const Geometry geometry = random_geometry(dice, 20);
        const Index max_box = random_index(dice, 3, 12);
        const Layout layout(runtime(), geometry, max_box);
        const Box domain = geometry.domain();
        EXPECT_THAT(miscovered(layout.boxes(), domain.grown(1), [&](Index cell) { return domain.contains(cell); }),
                    IsEmpty());
        EXPECT_EQ(layout.cell_count(), domain.size());
        EXPECT_EQ(ranks().sum(layout.local_count()), std::ssize(layout.boxes()));
        for (const Box& box : layout.boxes()) EXPECT_TRUE(all_at_most(box.extent(), max_box));
    }
}

TEST(Layout, KeepsGivenBoxesAndOwners) {
    const Geometry geometry({.cells = {40}});
    Dice dice(5);
    const std::vector<Box> boxes = random_partition(dice, geometry.domain(), 60);
    std::vector<int> owners;
    std::vector<int> mine;
    for (int box = 0; box < std::ssize(boxes); ++box) {
        owners.push_back(dice.roll(0, ranks().size() - 1));
        if (owners.back() == ranks().rank()) mine.push_back(box);
    }
    const Layout layout(runtime(), geometry, boxes, owners);
    EXPECT_EQ(layout.boxes(), boxes);
    EXPECT_EQ(layout.owners(), owners);
    EXPECT_EQ(layout.local(), mine);
    for (int local = 0; local < std::ssize(mine); ++local) EXPECT_EQ(layout.local_number(mine[local]), local);
    for (int box = -1; box <= std::ssize(layout.boxes()); ++box) {
        if (std::ranges::count(mine, box) > 0) continue;
        EXPECT_THAT(refusal([&] { return layout.local_number(box); }), mentions("no local number"));
    }
}

TEST(Layout, CoarsensOnlyBoxesOfWholeCoarseCells) {
    const Geometry geometry({.cells = {8, 4}, .first_index = {-4, 0}});
    const Layout layout(runtime(), geometry, std::vector<Box>{{{-4, 0, 0}, {-3, 3, 0}}, {{-2, 0, 0}, {3, 3, 0}}});
    EXPECT_THAT(layout.coarsened(2).boxes(), ElementsAre(Box{{-2, 0, 0}, {-2, 1, 0}}, Box{{-1, 0, 0}, {1, 1, 0}}));
    EXPECT_EQ(layout.coarsened(2).owners(), layout.owners());
    EXPECT_THAT(refusal([&] { return layout.coarsened(4); }), mentions("(-4, 0, 0) to (-3, 3, 0)", "coarsened"));
}

TEST(Layout, RefusesBadBoxesAndOwners) {
    const Geometry geometry({.cells = {8}});
    const auto row = [](int first, int last) { return Box{{first, 0, 0}, {last, 0, 0}}; };
    const auto refusal_of = [&](const std::vector<Box>& boxes, const std::vector<int>& owners) {
        return refusal([&] { return Layout(runtime(), geometry, boxes, owners); });
    };
    EXPECT_THAT(refusal_of({row(4, 8)}, {}), mentions("(4, 0, 0) to (8, 0, 0)", "not inside the domain"));
    EXPECT_THAT(refusal_of({row(4, 3)}, {}), mentions("(4, 0, 0) to (3, 0, 0)", "empty"));
    EXPECT_THAT(refusal_of({row(0, 4), row(4, 7)}, {}), mentions("(0, 0, 0) to (4, 0, 0)", "overlap"));
    EXPECT_THAT(refusal_of({row(0, 3), row(4, 7)}, {0}), mentions("1 owners", "2 boxes"));
    EXPECT_THAT(refusal_of({row(0, 7)}, {-1}), mentions("rank -1 cannot own"));
    EXPECT_THAT(refusal_of({row(0, 7)}, {ranks().size()}), mentions("cannot own"));
    EXPECT_THAT(refusal([&] { return Layout(runtime(), geometry, -1); }), mentions("negative"));
}

TEST(Layout, SplitsABoxBeforeItsOffsetsPass32Bits) {
    const Tiling tiling(Geometry({.cells = {2048, 2048, 2048}}));
    const Layout layout(runtime(), tiling, ranks().is_root() ? Region(tiling.all()) : Region());
    EXPECT_EQ(layout.cell_count(), 8589934592);
    for (const Box& box : layout.boxes()) EXPECT_LE(box.grown(8).size(), std::numeric_limits<int>::max());
}

TEST(Layout, NamesAFieldThatCannotBeStored) {
    const auto refusal_of = [](int edge, int components) {
        const Geometry geometry({.cells = {edge, edge, edge}});
        const Layout layout(runtime(), geometry, std::vector{geometry.domain()});
        return refusal(
            [&] { ranks().together([&] { const Field<> u(layout, {.name = "u", .components = components}); }); });
    };
    EXPECT_THAT(refusal_of(1300, 1), mentions("more than 2^31 points", "smaller boxes"));
    EXPECT_THAT(refusal_of(1024, 32768), mentions("'u'", "out of", "256 TiB"));
}

}  // namespace
}  // namespace ashlar::test
