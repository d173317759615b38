#include <set>

#include "support/hierarchies.hpp"

namespace ashlar::test {
namespace {

using Cell = std::array<int, 3>;
using Cells = std::set<Cell>;

Cell as_cell(Index point) { return {point.x, point.y, point.z}; }
Index as_index(const Cell& cell) { return {cell[0], cell[1], cell[2]}; }

Cells cells_of(const Level& level) {
    Cells cells;
    for_each_cell_of(level, [&](Index cell) { cells.insert(as_cell(cell)); });
    EXPECT_EQ(std::ssize(cells), level.layout.cell_count()) << "boxes overlap on level " << level.number;
    return cells;
}

Cells grown(const Cells& cells, Index width, const Geometry& geometry) {
    Cells result;
    for (const Cell& cell : cells)
        for_each_point(Box{as_index(cell), as_index(cell)}.grown(width * geometry.active()), [&](Index near) {
            if (geometry.domain().contains(wrapped(geometry, near))) result.insert(as_cell(wrapped(geometry, near)));
        });
    return result;
}

Cells parents(const Cells& cells, Index ratio) {
    Cells result;
    for (const Cell& cell : cells) result.insert(as_cell(floor_divide(as_index(cell), ratio)));
    return result;
}

// All cells of the tiles that hold a child of `coarse` cells, or with a ratio of 1 one of those cells.
Cells whole_tiles(const Cells& coarse, Index ratio, int tile, const Geometry& fine) {
    const Index edge = fine.on_active_axes(tile);
    Cells corners;
    for (const Cell& cell : coarse)
        corners.insert(as_cell(floor_divide(as_index(cell) * ratio - fine.domain().lo, edge) * edge));
    Cells result;
    for (const Cell& corner : corners)
        for_each_point(Box::of_extent(edge).shifted(fine.domain().lo + as_index(corner)) & fine.domain(),
                       [&](Index cell) { result.insert(as_cell(cell)); });
    return result;
}

// What must exist below `cells`: the parents of their ghosts, and the neighbours that give those a slope.
// The solver has one layer of ghosts even if no field has.
Cells support(const Cells& cells, const Hierarchy& hierarchy, int ghosts, const Geometry& coarse) {
    return grown(parents(cells, hierarchy.ratio()), ceil_divide(greater(ghosts, 1), hierarchy.ratio()) + 1, coarse);
}

void expect_nested(const Hierarchy& hierarchy, int ghosts) {
    for (int level = 1; level < hierarchy.level_count(); ++level) {
        const Level& coarse = hierarchy[level - 1];
        EXPECT_TRUE(std::ranges::includes(cells_of(coarse),
                                          support(cells_of(hierarchy[level]), hierarchy, ghosts, coarse.geometry)))
            << "level " << level << " does not nest";
    }
}

// The cells that each level's tags ask for on the next.
std::vector<Cells> asked_for(const Hierarchy& hierarchy, const TagRule& is_tagged) {
    const AmrSettings& settings = hierarchy.settings();
    std::vector<Cells> asked(settings.max_level + 1);
    for (const Level& level : hierarchy.levels()) {
        if (level == settings.max_level) break;
        Cells tags;
        for_each_cell_of(level, [&](Index cell) {
            if (is_tagged(level, cell)) tags.insert(as_cell(cell));
        });
        asked[level + 1] = whole_tiles(grown(tags, settings.buffer, level.geometry), hierarchy.ratio(), settings.tile,
                                       level.geometry.refined(hierarchy.ratio()));
    }
    return asked;
}

void expect_least_levels_that_hold(std::vector<Cells> cells, const Hierarchy& hierarchy, int ghosts) {
    for (int level = int(cells.size()) - 1; level > 0; --level) {
        const Cells made = level < hierarchy.level_count() ? cells_of(hierarchy[level]) : Cells{};
        EXPECT_TRUE(made == cells[level]) << made.size() << " cells for " << cells[level].size() << " on " << level;
        if (made.empty()) continue;
        const Geometry& coarse = hierarchy[level - 1].geometry;
        cells[level - 1].merge(
            whole_tiles(support(cells[level], hierarchy, ghosts, coarse), 1, hierarchy.settings().tile, coarse));
    }
}

FieldSpec with_ghosts(int ghosts) { return {.name = "u", .ghosts = ghosts, .boundaries = neumann()}; }

TEST(Regrid, MakesTheLeastNestedTilesThatHoldTheTags) {
    for (int seed = 0; seed < 40; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice(seed);
        const Geometry geometry = random_geometry(dice, 12);
        Hierarchy hierarchy(runtime(), geometry, random_settings(dice, geometry.dimensions() == 3 ? 2 : 3));
        const int ghosts = dice.roll(0, 3);
        const AmrField<double> field(hierarchy, with_ghosts(ghosts));
        hierarchy.build({});
        for (int round = 0; round < 4; ++round) {
            const TagRule tags = random_tags(seed + round, 2);
            const std::vector<Cells> asked = asked_for(hierarchy, tags);
            hierarchy.regrid(0, tagger(tags));
            expect_least_levels_that_hold(asked, hierarchy, ghosts);
        }
        EXPECT_EQ(hierarchy.counters().clipped_tiles, 0);
    }
}

TEST(Regrid, FromAFinerLevelKeepsItAndDropsOnlyTilesThatCannotNest) {
    std::int64_t all_clipped = 0;
    for (int seed = 0; seed < 60; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice(seed);
        const Geometry geometry({.cells = {dice.roll(8, 20), dice.roll(8, 20)}, .periodic = {dice.one_in(2), true}});
        Hierarchy hierarchy(runtime(), geometry, random_settings(dice, 2));
        const AmrField<double> field(hierarchy, with_ghosts(2));
        hierarchy.build({}, tagger(random_tags(seed)));
        if (hierarchy.level_count() < 2) continue;

        const Level base = hierarchy[1];
        const Geometry fine = base.geometry.refined(hierarchy.ratio());
        const Cells below = cells_of(base);
        const TagRule tags = random_tags(seed + 1, 5);
        Cells undecided = asked_for(hierarchy, tags)[2];
        Cells kept;
        std::int64_t clipped = 0;
        while (!undecided.empty()) {
            Cells tile = whole_tiles({*undecided.begin()}, 1, hierarchy.settings().tile, fine);
            for (const Cell& cell : tile) undecided.erase(cell);
            if (std::ranges::includes(below, support(tile, hierarchy, 2, base.geometry)))
                kept.merge(tile);
            else
                ++clipped;
        }

        hierarchy.regrid(1, tagger(tags));
        EXPECT_TRUE(hierarchy[1].layout == base.layout);
        EXPECT_TRUE((hierarchy.level_count() > 2 ? cells_of(hierarchy[2]) : Cells{}) == kept);
        EXPECT_EQ(hierarchy.counters().clipped_tiles, clipped);
        all_clipped += clipped;
    }
    EXPECT_GT(all_clipped, 0);
}

TEST(Regrid, NestsAfterTheDeepestTagsSuddenlyCoverTheirLevel) {
    const TagRule near_corner = [](const Level& level, Index cell) {
        const Point p = level.geometry.position(cell.x, cell.y, 0);
        return lesser(p.x, 1 - p.x) < 0.02 && lesser(p.y, 1 - p.y) < 0.02;
    };
    const TagRule widened = [&](const Level& level, Index cell) { return level == 2 || near_corner(level, cell); };
    for (const int buffer : {0, 2, 20}) {
        for (const int base : {0, 1, 2}) {
            SCOPED_TRACE(testing::Message() << "buffer " << buffer << ", from level " << base);
            Hierarchy hierarchy(runtime(), Geometry({.cells = {32, 32}, .periodic = {true, true}}),
                                {.max_level = 3, .buffer = buffer});
            const AmrField<double> field(hierarchy, with_ghosts(2));
            hierarchy.build({}, tagger(near_corner));
            EXPECT_EQ(hierarchy.level_count(), 4);
            const Cells tagged = cells_of(hierarchy[2]);

            hierarchy.regrid(base, tagger(widened));
            expect_nested(hierarchy, 2);
            const bool all_refined = std::ranges::includes(parents(cells_of(hierarchy[3]), hierarchy.ratio()), tagged);
            EXPECT_TRUE(all_refined || (base > 0 && hierarchy.counters().clipped_tiles > 0));
        }
    }
}

TEST(Regrid, NeedsMemoryOnlyForTheRefinedPartOfAVastIndexSpace) {
    const Runtime own(runtime().ranks());
    Hierarchy hierarchy(own, Geometry({.cells = {16, 16}}), {.max_level = 12});
    const AmrField<double> field(hierarchy, with_ghosts(2));
    const auto around = [](double x) {
        return tagger([x](const Level& level, Index cell) {
            const int middle = int(x * level.geometry.domain().extent().x);
            return cell == Index(middle, middle, 0);
        });
    };
    hierarchy.build({}, around(0.7));
    hierarchy.regrid(0, around(0.70002));
    EXPECT_EQ(hierarchy.level_count(), 13);
    const Level& finest = hierarchy.levels().back();
    EXPECT_EQ(finest.geometry.domain().size(), std::int64_t{65536} * 65536);
    EXPECT_TRUE(cells_of(finest).contains({45876, 45876, 0}));
    expect_nested(hierarchy, 2);
    EXPECT_LT(own.memory_use().in_use, 2 << 20);
}

TEST(Regrid, RemovesLevelsThatLoseTheirTags) {
    Hierarchy hierarchy(runtime(), Geometry({.cells = {16, 16}}), {.max_level = 2});
    AmrField<double> field(hierarchy, with_ghosts(1));
    hierarchy.build({}, tagger([](const Level& /*level*/, Index /*cell*/) { return true; }));
    EXPECT_EQ(hierarchy[2].layout.cell_count(), 64 * 64);
    hierarchy.regrid(0, {});
    EXPECT_EQ(hierarchy.level_count(), 1);
    EXPECT_THAT(refusal([&] { field.fill_ghosts(1); }), mentions("no level 1"));
}

TEST(FixedLevels, CoverTheirZonesAndIgnoreTags) {
    Hierarchy hierarchy(runtime(), Geometry({.cells = {20, 20}}),
                        {.max_level = 1, .tile = 4, .fixed = {{1, {{{0.1, 0.3}, {0.3, 0.7}}}}}});
    hierarchy.build({}, tagger(random_tags(1, 50)));
    hierarchy.regrid(0, tagger(random_tags(2, 50)));
    EXPECT_THAT(miscovered(hierarchy[1].layout.boxes(), hierarchy[1].geometry.domain(),
                           [](Index cell) { return Box{{4, 12, 0}, {11, 27, 0}}.contains(cell); }),
                testing::IsEmpty());
}

TEST(FixedLevels, NestWithTaggedLevelsAboveAndBelow) {
    for (const int fixed : {1, 2, 3}) {
        Hierarchy hierarchy(runtime(), Geometry({.cells = {16, 16}, .periodic = {true, false}}),
                            {.max_level = 3, .tile = 4, .fixed = {{fixed, {{{0, 0.25}, {0.25, 0.5}}}}}});
        const AmrField<double> field(hierarchy, with_ghosts(3));
        hierarchy.build({}, tagger(random_tags(fixed, 10)));
        for (int round = 0; round < 6; ++round) {
            hierarchy.regrid(std::min(round % 3, hierarchy.level_count() - 1), tagger(random_tags(round, 10)));
            expect_nested(hierarchy, 3);
            EXPECT_EQ(hierarchy[fixed].layout.cell_count(), 16 << (2 * fixed));
        }
    }
}

TEST(Hierarchy, RefusesCallsOutOfOrder) {
    Hierarchy hierarchy(runtime(), Geometry({.cells = {16}}), {.max_level = 1, .fixed = {{1, {{{0}, {0.5}}}}}});
    const AmrField<double> field(hierarchy, with_ghosts(1));
    EXPECT_THAT(refusal([&] { hierarchy.begin_step(0, 1); }), mentions("no levels until it is built"));
    hierarchy.build({});
    EXPECT_THAT(refusal([&] { hierarchy.build({}); }), mentions("built or restored once"));
    EXPECT_THAT(refusal([&] { AmrField<double>(hierarchy, with_ghosts(1)); }), mentions("declared before"));
    EXPECT_THAT(refusal([&] { (void)field.old(0); }), mentions("'u'", "no old values"));
    EXPECT_THAT(refusal([&] { hierarchy.begin_step(0, 0); }), mentions("does not advance"));
    EXPECT_THAT(refusal([&] { hierarchy.begin_step(0, 1), hierarchy.synchronise(0); }), mentions("level 1 at 0"));
    EXPECT_THAT(refusal([&] { hierarchy.regrid(0, {}); }), mentions("cannot regrid", "level 1 at 0"));
}

}  // namespace
}  // namespace ashlar::test
