#include "ashlar/amr/balance/tile_costs.hpp"
#include "ashlar/mesh/measures.hpp"
#include "support/hierarchies.hpp"

namespace ashlar::test {
namespace {

const Communicator& ranks() { return runtime().ranks(); }

using Work = std::function<double(Index)>;

double work_here(const Layout& layout, const Work& work) {
    double total = 0;
    for (int box = 0; box < layout.local_count(); ++box)
        for_each_point(layout.local_box(box), [&](Index cell) { total += work(cell); });
    return total;
}

// The busiest rank over the mean.
double imbalance(const Layout& layout, const Work& work) {
    const auto here = std::int64_t(work_here(layout, work));
    return double(ranks().max(here)) * ranks().size() / double(ranks().sum(here));
}

double hot_corner(Index cell) { return cell.x < 32 && cell.y < 48 ? 21 : 1; }

struct Costed {
    Hierarchy hierarchy{runtime(), Geometry({.cells = {96, 96}}), {.tile = 4}};
    AmrField<double> cost{hierarchy, {.name = "cost", .evolves = false, .is_cost = true}};

    explicit Costed(const Work& work) {
        hierarchy.build(
            [&](const Level& level) { set_values(cost[level], [&](const Stored& at) { return work(at.point) - 1; }); });
    }
    [[nodiscard]] Layout layout() const { return hierarchy[0].layout; }
    void step(int steps) {
        for (int step = 0; step < steps; ++step) hierarchy.begin_step(0, hierarchy[0].time + 1);
    }
};

template <class T>
void expect_sums_over_tiles() {
    const WithoutTraps allows_nan;
    for (int seed = 0; seed < 10; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice(seed);
        const Geometry geometry = random_geometry(dice, 14);
        const Tiling tiling(geometry, random_index(dice, 1, 5));
        const auto value = [&](Index cell) { return std::floor(10 * noise(cell, seed)) - 3; };
        Field<T> field(random_full_layout(dice, geometry), {.name = "cost"});
        set_values(field, [&](const Stored& at) {
            return std::is_floating_point_v<T> && value(at.point) == -3 ? std::nan("") : value(at.point);
        });

        std::vector<TileCost> costs;
        detail::add_field_costs(field, tiling, costs);
        std::vector<std::int64_t> found(tiling.all().size());
        for (const auto& [tile, cost] : costs) found[tiling.all().ordinal(tile)] += cost;
        ranks().sum(found);
        std::vector<std::int64_t> expected(found.size());
        for_each_point(geometry.domain(), [&](Index cell) {
            expected[tiling.all().ordinal(tiling.tiles_over({cell, cell}).lo)] += std::max(0, int(value(cell)));
        });
        EXPECT_EQ(found, expected);
    }
}

TEST(TileCosts, AreTheSumsOfAFieldOfAnyTypeOverTiles) {
    expect_sums_over_tiles<double>();
    expect_sums_over_tiles<float>();
    expect_sums_over_tiles<int>();
}

TEST(Balance, FollowsACostFieldAndKeepsItsValues) {
    Costed run(hot_corner);
    const std::uint64_t values = digest(run.cost);
    EXPECT_GT(imbalance(run.layout(), hot_corner), ranks().size() > 1 ? 1.5 : 0);
    run.hierarchy.balance();
    EXPECT_LT(imbalance(run.layout(), hot_corner), 1.05);
    EXPECT_EQ(digest(run.cost), values);

    set_values(run.cost[0], [](const Stored& /*at*/) { return 0; });
    run.hierarchy.balance();
    EXPECT_LT(imbalance(run.layout(), [](Index /*cell*/) { return 1; }), 1.05);
}

TEST(Balance, FollowsMeasuredTime) {
    Costed run([](Index /*cell*/) { return 1; });
    for (int round = 0; round < 8; ++round) {
        run.step(20);
        run.hierarchy.add_work_time(0, 1e-6 * work_here(run.layout(), hot_corner));
        run.hierarchy.balance();
    }
    EXPECT_LT(imbalance(run.layout(), hot_corner), 1.1);

    // With no times for its new boxes, it must not go back to counting cells.
    run.hierarchy.balance();
    EXPECT_LT(imbalance(run.layout(), hot_corner), 1.1);
}

TEST(Balance, IgnoresTimesThatOnlySomeRanksHave) {
    Costed run([](Index /*cell*/) { return 1; });
    const Layout first = run.layout();
    if (ranks().is_root()) run.hierarchy.add_work_time(0, 1);
    run.hierarchy.balance();
    EXPECT_EQ(run.layout(), first);
}

TEST(Balance, MendsASlightImbalanceOnlyOnceItHasLasted) {
    if (ranks().size() == 1) GTEST_SKIP() << "one rank is always in balance";
    const Work slight = [](Index cell) { return cell.x < 32 && cell.y < 32 ? 1.25 : 1; };
    Costed run(slight);
    const Layout first = run.layout();
    run.hierarchy.balance();
    EXPECT_EQ(run.layout(), first);
    run.step(100);
    run.hierarchy.balance();
    EXPECT_LT(imbalance(run.layout(), slight), imbalance(first, slight) - 0.02);
}

TEST(Balance, ARegridThatChangesNoCellsMovesNothing) {
    Hierarchy hierarchy(runtime(), Geometry({.cells = {32, 32}}), {.max_level = 1});
    AmrField<double> cost(hierarchy, {.name = "cost", .is_cost = true});
    const Hierarchy::Tagger left = tagger([](const Level& /*level*/, Index cell) { return cell.x < 20; });
    hierarchy.build({}, left);
    const Layout first = hierarchy[1].layout;
    set_values(cost[1], [](const Stored& at) { return at.point.y < 16 ? 3 : 0; });
    hierarchy.regrid(0, left);
    EXPECT_EQ(hierarchy[1].layout, first);
}

}  // namespace
}  // namespace ashlar::test
