// Particles keep to their boxes, and none is lost.

#include "ashlar/mesh/measures.hpp"
#include "ashlar/particles/storage/population.hpp"
#include "particles/swarm.hpp"

namespace ashlar::test {
namespace {

TEST(Moves, FollowAModelThroughWallsLevelsAndRegrids) {
    for (int seed = 0; seed < 24; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice(seed);
        const Geometry geometry = random_geometry(dice, 14);
        Swarm swarm(geometry, random_settings(dice, 2));
        swarm.hierarchy.build({}, tagger(random_tags(seed)));
        swarm.create_at_random(dice, 300, seed % 3 == 0 ? 40 : 1);
        const ParticleTable start = swarm.everyone();
        for (int step = 0; step < 4; ++step) {
            swarm.drift();
            EXPECT_TRUE(swarm.is_in_place());
            swarm.hierarchy.regrid(0, tagger(random_tags(seed + step, step == 2 ? 0 : 3)));
            swarm.hierarchy.balance();
            EXPECT_TRUE(swarm.is_in_place());
        }
        const ParticleTable end = swarm.everyone();
        EXPECT_EQ(swarm.species.tally(), (Tally{300, 300, 0, 0}));
        EXPECT_EQ(end.size(), 300);
        for (std::int64_t row = 0; row < end.size(); ++row) {
            EXPECT_EQ(end.id(row), row + 1);
            EXPECT_EQ(end.get(row, swarm.label), row);
            double x = start.position(row).x + 4 * start.get(row, swarm.vx);
            double v = start.get(row, swarm.vx);
            const double length = geometry.hi().x - geometry.lo().x;
            while (x < geometry.lo().x || x >= geometry.hi().x) {
                const double wall = x < geometry.lo().x ? geometry.lo().x : geometry.hi().x;
                v = geometry.periodic().x != 0 ? v : -v;
                x = geometry.periodic().x != 0 ? x + (x < wall ? length : -length) : 2 * wall - x;
            }
            EXPECT_NEAR(end.position(row).x, x, 1e-11);
            EXPECT_EQ(end.get(row, swarm.vx), v);
        }
    }
}

template <class Real>
void expect_faces_kept() {
    const Geometry geometry({.cells = {100}, .lo = {-0.3}, .hi = {0.7}, .periodic = {true}});
    Swarm swarm(geometry, {.max_box = 16}, {.single_positions = std::is_same_v<Real, float>});
    AmrField<double> density(swarm.hierarchy, {.name = "density"});
    swarm.hierarchy.build({});
    std::vector<Point> positions;
    for (int face = 0; face <= 100; ++face) {
        const auto x = Real(face == 100 ? 0.7 : geometry.coordinate(0, face, Centring::node()));
        for (const Real near : {std::nextafter(x, Real(-1)), x, std::nextafter(x, Real(1))})
            positions.push_back({near});
    }
    swarm.create(positions);
    EXPECT_TRUE(swarm.is_in_place());
    const ParticleTable placed = swarm.everyone();
    EXPECT_EQ(placed.size(), 303);
    for (std::int64_t row = 0; row < placed.size(); ++row)
        EXPECT_NEAR(std::remainder(placed.position(row).x - positions[row].x, 1), 0,
                    2 * std::numeric_limits<Real>::epsilon());
    swarm.deposit(density);
    EXPECT_NEAR(sum(density[0]) / 100, 303, 1e-12);

    // A lattice that meets the faces again and again, for 30 periods.
    swarm.remove_every(1);
    positions.clear();
    for (int n = 0; n < 400; ++n) positions.push_back({-0.3 + n * 0.0025});
    swarm.create(positions, [&](ParticleTable& table, std::int64_t row, int n) {
        table.set(row, swarm.vx, n % 2 == 0 ? 0.25 : -0.25);
    });
    for (int step = 0; step < 120; ++step) swarm.drift();
    EXPECT_TRUE(swarm.is_in_place());
    EXPECT_EQ(swarm.everyone().size(), 400);
    swarm.deposit(density);
    EXPECT_NEAR(minimum(density[0]) / 400, 1, 1e4 * std::numeric_limits<Real>::epsilon());
    EXPECT_NEAR(sum(density[0]) / 100, 400, 1e-12);
}

TEST(Moves, PositionsWithinRoundOffOfAFaceAreKept) {
    expect_faces_kept<double>();
    expect_faces_kept<float>();
}

TEST(Moves, AnyFinitePositionComesBackAtOnce) {
    for (const bool periodic : {true, false}) {
        Swarm swarm(Geometry({.cells = {8}, .hi = {3}, .periodic = {periodic}}));
        swarm.hierarchy.build({});
        // 2^100 and 2^1022 are 1 more than a multiple of 3, and 4 more than one of 6.
        swarm.create({{0x1p100}, {-0x1p100}, {0x1p1022}, {-1e-300}});
        const ParticleTable table = swarm.everyone();
        EXPECT_TRUE(swarm.is_in_place());
        EXPECT_EQ(table.position(0).x, periodic ? 1 : 2);
        EXPECT_EQ(table.position(1).x, 2);
        EXPECT_EQ(table.position(2).x, periodic ? 1 : 2);
    }
}

TEST(Walls, AbsorbedParticlesAreCountedAndHandedOver) {
    const ParticleWalls walls = ParticleWalls(WallAction::absorb).on(Side::low(0), WallAction::reflect);
    Swarm swarm(Geometry({.cells = {32}}), {.max_box = 8}, {.walls = walls, .keeps_absorbed = true});
    swarm.hierarchy.build({});
    const double speeds[] = {0.5, 0.75, -0.75, -1.75, 0};
    swarm.create(std::vector<Point>(5, {0.5}),
                 [&](ParticleTable& table, std::int64_t row, int n) { table.set(row, swarm.vx, speeds[n]); });
    swarm.drift();
    EXPECT_EQ(swarm.species.tally(), (Tally{5, 3, 2, 0}));
    EXPECT_TRUE(swarm.is_in_place());
    EXPECT_NEAR(swarm.everyone().position(0).x, 1, 1e-15) << "a particle on the upper wall has not crossed it";

    const ParticleTable absorbed = swarm.from_all_ranks(swarm.species.take_absorbed());
    EXPECT_EQ(absorbed.size(), 2);
    for (std::int64_t row = 0; row < absorbed.size(); ++row) {
        EXPECT_EQ(absorbed.id(row), 2 + 2 * row);
        EXPECT_EQ(absorbed.position(row).x, 1.25);
        EXPECT_EQ(absorbed.get(row, swarm.vx), 0.75 + double(row));
    }
    EXPECT_EQ(swarm.species.take_absorbed().size(), 0);
}

TEST(Walls, KeepAParticleOnThemThatAFloatCannotHold) {
    Swarm swarm(Geometry({.cells = {8}, .lo = {-0.3}, .hi = {0.1}}), {},
                {.walls = WallAction::absorb, .single_positions = true});
    swarm.hierarchy.build({});
    swarm.create({{-0.3}, {0.1}, {0.1001}});
    EXPECT_EQ(swarm.species.tally(), (Tally{3, 2, 1, 0}));
    EXPECT_TRUE(swarm.is_in_place());
}

TEST(Walls, LeaveTheSignOfAZeroAlone) {
    Swarm swarm(Geometry({.cells = {8}}));
    swarm.hierarchy.build({});
    swarm.create({{-0.0}});
    EXPECT_TRUE(std::signbit(swarm.everyone().position(0).x));
}

TEST(Faults, AParticleOutlivesTheLevelThatItWasOn) {
    const WithoutTraps unsound;
    Swarm swarm(Geometry({.cells = {16}}), {.max_level = 1});
    swarm.hierarchy.build({}, tagger([](const Level&, Index) { return true; }));
    swarm.create({{0.2}, {0.7}}, [&](ParticleTable& table, std::int64_t row, int n) {
        table.set(row, swarm.vx, n == 1 ? HUGE_VAL : 0);
    });
    EXPECT_THAT(refusal([&] { swarm.drift(); }), mentions("particle 2 "));
    EXPECT_THAT(refusal([&] { swarm.hierarchy.regrid(0, {}); }), mentions("particle 2 "));
    EXPECT_EQ(swarm.hierarchy.level_count(), 1);
    EXPECT_EQ(swarm.everyone().size(), 2);
    EXPECT_EQ(swarm.remove_every(2), 1);
    EXPECT_TRUE(swarm.is_in_place());
}

TEST(Faults, NameTheParticleAndLoseNone) {
    const WithoutTraps unsound;
    for (const auto& [speed, cause] :
         {std::pair{std::nan(""), "NaN or infinite"}, {HUGE_VAL, "NaN or infinite"}, {-5.0, "low y side"}}) {
        Swarm swarm(Geometry({.cells = {16, 16}, .periodic = {true, false}}), {.max_box = 8}, {});
        AmrField<double> density(swarm.hierarchy, {.name = "density"});
        swarm.hierarchy.build({});
        const double bad = speed;
        swarm.create(std::vector<Point>(9, {0.2, 0.7}), [&](ParticleTable& table, std::int64_t row, int n) {
            table.set(row, swarm.vx, 0.1 * n);
            table.set(row, swarm.vy, n == 6 ? bad : -0.4);
        });
        EXPECT_THAT(refusal([&] { swarm.drift(); }), mentions("particle 7 of species 'swarm'", cause));
        EXPECT_EQ(swarm.everyone().size(), 9);
        EXPECT_THAT(refusal([&] { swarm.deposit(density); }), mentions("misplaced particles"));
        EXPECT_EQ(swarm.remove_every(7), 1);
        EXPECT_TRUE(swarm.is_in_place());
        swarm.deposit(density);
        EXPECT_NEAR(sum(density[0]) / 256, 8, 1e-14);
    }
}

TEST(Faults, OfDeclarationsAndTables) {
    const WithoutTraps unsound;
    Swarm swarm(Geometry({.cells = {8}}));
    EXPECT_THAT(refusal([&] { swarm.create({{0.5}}); }), mentions("still being made", "after_initialise"));
    EXPECT_THAT(refusal([&] { Species(swarm.hierarchy, {.name = "Level_0"}); }), mentions("cannot name a species"));
    EXPECT_THAT(refusal([&] { Species(swarm.hierarchy, {.name = "a b"}); }), mentions("'a b' cannot name"));
    Species other(swarm.hierarchy, {.name = "other"});
    swarm.hierarchy.build({});
    EXPECT_THAT(refusal([&] { swarm.species.add_attribute("vx"); }), mentions("'vx' already"));
    EXPECT_THAT(refusal([&] { swarm.create({{0.5}, {std::nan("")}}); }),
                mentions("x = nan", "no particle was created"));
    EXPECT_THAT(refusal([&] { swarm.species.create(other.make_table()); }), mentions("other attributes"));
    EXPECT_THAT(refusal([&] { other.make_table().set(0, swarm.vx, 1); }), mentions("do not have it"));
    EXPECT_THAT(refusal([&] { static_cast<void>(other.take_absorbed()); }), mentions("keeps_absorbed"));
    EXPECT_EQ(swarm.species.tally(), Tally());
}

TEST(Identifiers, PassThirtyTwoBitsAndRunOutLoudly) {
    for (const int bits : {31, 32, 62}) {
        const std::int64_t first = (std::int64_t{1} << bits) - (bits < 62 ? 40 : 250);
        Swarm swarm(Geometry({.cells = {16, 16}, .periodic = {true, true}}), {.max_box = 8}, {.first_id = first});
        swarm.hierarchy.build({});
        Dice dice(bits);
        for (int batch = 0; batch < 2; ++batch) {
            swarm.create_at_random(dice, 100, 1);
            swarm.drift();
        }
        if (bits == 62) {
            EXPECT_THAT(refusal([&] { swarm.create_at_random(dice, 100); }),
                        mentions("run out of identifiers", "50 are left"));
        }
        const ParticleTable table = swarm.everyone();
        EXPECT_EQ(table.size(), 200);
        for (std::int64_t row = 0; row < table.size(); ++row) EXPECT_EQ(table.id(row), first + row);
    }
}

TEST(Subcycling, MovesEachParticleJustOnceInEachInterval) {
    AmrSettings settings{.max_level = 2, .tile = 4, .max_box = 8};
    const auto stripe =
        tagger([](const Level& level, Index cell) { return level.geometry.position(cell.x, cell.y, 0).x < 0.1; });
    Swarm swarm(Geometry({.cells = {24, 8}, .periodic = {true, true}}), settings);
    swarm.hierarchy.build({}, stripe);
    Dice dice(1);
    swarm.create_at_random(dice, 400, 0.03);
    const ParticleTable start = swarm.everyone();
    Hierarchy& hierarchy = swarm.hierarchy;
    const std::function<void(int, double)> step = [&](int level, double end) {
        const double begin = hierarchy[level].time;
        hierarchy.begin_step(level, end);
        swarm.drift(end - begin, level);
        if (level + 1 == hierarchy.level_count()) return;
        EXPECT_THAT(refusal([&] { swarm.drift(); }), mentions("name the level"));
        step(level + 1, (begin + end) / 2);
        if (level == 0) hierarchy.regrid(1, tagger(random_tags(int(end), 6.0)));
        step(level + 1, end);
        hierarchy.synchronise(level);
    };
    for (int time = 1; time <= 6; ++time) step(0, time);
    EXPECT_TRUE(swarm.is_in_place());
    const ParticleTable end = swarm.everyone();
    EXPECT_EQ(end.size(), 400);
    for (std::int64_t row = 0; row < end.size(); ++row)
        EXPECT_NEAR(std::remainder(end.position(row).x - start.position(row).x - 6 * start.get(row, swarm.vx), 1), 0,
                    1e-14);
}

TEST(Sorting, ChangesNoParticle) {
    Swarm swarm(Geometry({.cells = {40, 36, 20}}));
    swarm.hierarchy.build({});
    Dice dice(2);
    swarm.create_at_random(dice, 2000);
    const std::uint64_t before = digest(swarm.species);
    for (const auto order : {Species::Order::by_cell, Species::Order::by_tile}) {
        swarm.species.sort(order);
        EXPECT_EQ(digest(swarm.species), before);
        EXPECT_TRUE(swarm.is_in_place());
    }
    swarm.remove_every(1999);
    EXPECT_NE(digest(swarm.species), before);
}

TEST(Sorting, ByCellPutsTheParticlesOfEachTogether) {
    Swarm swarm(Geometry({.cells = {40, 10, 9}, .first_index = {-7, 0, 3}}), {.max_box = 24});
    swarm.hierarchy.build({});
    Dice dice(5);
    swarm.create_at_random(dice, 6000);
    swarm.species.sort();
    const detail::Store& store = swarm.species.population().levels[0]->store;
    DeviceArray<std::int64_t> words(runtime(), std::size_t(store.count()) * store.record_width());
    store.pack_all({words.data(), store.record_width()});
    const ParticleTable in_memory(swarm.species.attributes(), words.to_host());

    const Geometry& geometry = swarm.hierarchy[0].geometry;
    std::vector<std::int64_t> cells(in_memory.size());
    for (std::int64_t row = 0; std::int64_t& cell : cells)
        cell = geometry.domain().ordinal(cell_of(geometry, in_memory.position(row++)));
    cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
    std::ranges::sort(cells);
    EXPECT_EQ(std::ranges::adjacent_find(cells), cells.end());
}

TEST(Balance, SpreadsACrowdOverTheRanksAndKeepsTheFields) {
    Swarm swarm(Geometry({.cells = {64, 64}}), {.tile = 2});
    AmrField<double> field(swarm.hierarchy, {.name = "field"});
    swarm.hierarchy.build(
        [&](const Level& level) { set_values(field[level], [](const Stored& at) { return noise(at.point, 1); }); });
    const std::uint64_t values = digest(field);
    Dice dice(3);
    std::vector<Point> crowd(12000);
    for (Point& position : crowd) position = {0.25 * chance(dice), 0.25 * chance(dice)};
    swarm.create(crowd);
    swarm.hierarchy.balance();
    const Communicator& ranks = runtime().ranks();
    EXPECT_LT(double(ranks.max(swarm.species.to_host().size())), 1.2 * 12000 / ranks.size());
    EXPECT_TRUE(swarm.is_in_place());
    EXPECT_EQ(digest(field), values);
    const Layout balanced = swarm.hierarchy[0].layout;
    swarm.hierarchy.balance();
    EXPECT_EQ(swarm.hierarchy[0].layout, balanced);
}

}  // namespace
}  // namespace ashlar::test
