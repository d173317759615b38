#include "ashlar/mesh/for_each.hpp"

#include "ashlar/base/hash.hpp"
#include "ashlar/base/numerics/box_lists.hpp"
#include "ashlar/device/for_each_index.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/axis_table.hpp"
#include "ashlar/mesh/ghosts.hpp"
#include "ashlar/mesh/measures.hpp"
#include "support/fields.hpp"

namespace ashlar::test {
namespace {

using detail::KernelRequest;

Geometry periodic_box(const std::vector<int>& cells) {
    return Geometry(
        {.cells = cells, .periodic = std::vector(cells.size(), true), .first_index = std::vector(cells.size(), -3)});
}

// Small whole numbers, so that the schemes below round nothing, with no pattern for a stencil to cancel.
double noise(const Geometry& geometry, Index point, int component = 0) {
    const std::int64_t ordinal = geometry.domain().ordinal(wrapped(geometry, point));
    return double(mix_bits(ordinal * 64 + component) % 100);
}

Field<> noise_with_ghosts(const Layout& layout, int components, int ghosts) {
    Field<> u(layout, {.name = "u", .components = components, .ghosts = ghosts});
    set_values(u, [&](const Stored& at) { return noise(layout.geometry(), at.point, at.component); });
    u.mark_written(u.ghosts());
    return u;
}

void add_ordinals(const Over& points, const Box& numbered, Field<int>& field) {
    for_each_cell("add ordinals", points, updates(field), [=] ASHLAR_KERNEL(int i, int j, int k, View<int> u) {
        u(i, j, k) += 1 + int(numbered.ordinal({i, j, k}));
    });
}

void check_visits(const Layout& layout, Centring centring, Index ghosts) {
    Field<int> u(layout, {.name = "u", .centring = centring, .ghosts = ghosts});
    const Box numbered = layout.geometry().domain().grown(4);
    fill(u, 0);
    u.mark_written(u.ghosts());
    add_ordinals(with_ghosts(u), numbered, u);
    add_ordinals(over(layout, centring), numbered, u);
    EXPECT_TRUE(holds(u, [&](const Stored& at) { return (at.is_ghost ? 1 : 2) * (1.0 + numbered.ordinal(at.point)); }));
}

TEST(ForEachCell, VisitsEveryStoredPointOnce) {
    for (int seed = 0; seed < 40; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice(seed);
        const Layout layout = random_partial_layout(dice, random_geometry(dice, 20));
        const Centring centring{random_index(dice, 0, 1)};
        check_visits(layout, centring, random_index(dice, 0, 2));
    }
}

struct TakeRoot {
    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> u) const { u(i, j, k) = square_root(u(i, j, k)); }
};

TEST(SquareRoot, HasTheBitsOfTheStandardOneInEveryLane) {
    const auto value_at = [](const Stored& at) { return std::ldexp(at.point.x % 7, 21 * at.point.x - 1100); };
    Field<> u(Layout(runtime(), Geometry({.cells = {101}})), {.name = "u"});
    set_values(u, value_at);
    for_each_cell("take root", updates(u), TakeRoot{});
    EXPECT_TRUE(holds(u, [&](const Stored& at) { return std::sqrt(value_at(at)); }));
}

TEST(ForEachCell, VisitsEveryPointOfBoxesThatAreCutAmongThreads) {
    for (const std::vector<int>& cells : {std::vector{40001}, {331, 150}, {131, 19, 21}, {1, 90, 90}})
        check_visits(Layout(runtime(), periodic_box(cells)), Centring::face(0), 1);
}

void laplacian(const Field<>& field, Field<>& result) {
    for_each_cell("laplacian", reads(field, Reach{1}), writes(result),
                  [] ASHLAR_KERNEL(int i, int j, int k, View<const double> u, View<double> v) {
                      v(i, j, k) = u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) + u(i, j + 1, k) + u(i, j, k - 1) +
                                   u(i, j, k + 1) - 6 * u(i, j, k);
                  });
}

TEST(ForEachCell, MakesAThreeDimensionalStencilRightInAnyDimension) {
    for (const std::vector<int>& cells : {std::vector{37}, {19, 11}, {13, 9, 10}}) {
        const Geometry geometry = periodic_box(cells);
        const Layout layout(runtime(), geometry, 7);
        Field<> v(layout, {.name = "v"}, Unwritten{});
        laplacian(noise_with_ghosts(layout, 1, 1), v);
        EXPECT_TRUE(holds(v, [&](const Stored& at) {
            double total = 0;
            for (int axis = 0; axis < geometry.dimensions(); ++axis)
                for (const Index step : {Index::unit(axis), -Index::unit(axis)})
                    total += noise(geometry, at.point + step) - noise(geometry, at.point);
            return total;
        }));
    }
}

// Slopes along x on a halo, then fluxes through the faces along `axis`, then their differences.
void staged_scheme(int axis, const Field<>& field, Field<>& result) {
    const Index active = field.geometry().active();
    const Index step = Index::unit(axis);
    const int components = field.components();
    for_each_tile("staged scheme", reads(field, Reach{2}), Scratch<float>{.components = components, .halo = 1},
                  Scratch<>{.components = components, .centring = Centring::face(axis)}, writes(result),
                  [=]
                  ASHLAR_KERNEL(Tile tile, View<const double> u, View<float> slope, View<double> flux, View<double> v) {
                      tile.for_each(tile.box.grown(active), [&](int i, int j, int k) {
                          for (int c = 0; c < components; ++c)
                              slope(i, j, k, c) = float(u(i + 1, j, k, c) - u(i - 1, j, k, c));
                      });
                      tile.for_each(Centring::face(axis).points(tile.box), [&](int i, int j, int k) {
                          for (int c = 0; c < components; ++c)
                              flux(i, j, k, c) = slope(i, j, k, c) * slope(Index(i, j, k) - step, c);
                      });
                      tile.for_each(tile.box, [&](int i, int j, int k) {
                          for (int c = 0; c < components; ++c)
                              v(i, j, k, c) = flux(Index(i, j, k) + step, c) - flux(i, j, k, c);
                      });
                  });
}

void check_staged_scheme(const std::vector<int>& cells, int components) {
    const Geometry geometry = periodic_box(cells);
    const Layout layout(runtime(), geometry);
    const int axis = geometry.dimensions() - 1;
    Field<> v(layout, {.name = "v", .components = components}, Unwritten{});
    staged_scheme(axis, noise_with_ghosts(layout, components, 2), v);
    EXPECT_TRUE(v.has_values());
    EXPECT_TRUE(holds(v, [&](const Stored& at) {
        const auto slope = [&](int offset) {
            const Index point = at.point + offset * Index::unit(axis);
            return noise(geometry, point + Index::unit(0), at.component) -
                   noise(geometry, point - Index::unit(0), at.component);
        };
        return slope(1) * slope(0) - slope(0) * slope(-1);
    }));
}

TEST(ForEachTile, EqualsTheSameSchemeDonePointByPoint) {
    for (const std::vector<int>& cells : {std::vector{9001}, {270, 37}, {133, 10, 11}}) check_staged_scheme(cells, 1);
}

TEST(ForEachTile, ShrinksItsTilesToFitManyComponents) {
    for (const std::vector<int>& cells : {std::vector{1500}, {70, 21}, {19, 10, 9}}) check_staged_scheme(cells, 60);
}

TEST(ForEachTile, RefusesScratchThatNoTileCanHold) {
    if (!gpu_build) GTEST_SKIP() << "a CPU's scratch may be of any size";
    const Layout layout(runtime(), periodic_box({2, 2, 2}));
    const Field<> u = noise_with_ghosts(layout, 4000, 2);
    Field<> v(layout, {.name = "v", .components = 4000});
    EXPECT_THAT(refusal([&] { staged_scheme(0, u, v); }), mentions("'staged scheme'", "scratch", "split the kernel"));
}

ASHLAR_INLINE int slow_hash(Index point, int repeat) {
    std::uint64_t hash = point.x + 16 * (point.y + 16 * (point.z + 16 * repeat));
    for (int round = 0; round < 50; ++round) hash = mix_bits(hash);
    return int(hash % 1000);
}

void write_slowly(Field<int>& field, int repeat) {
    for_each_cell("write slowly", writes(field),
                  [=] ASHLAR_KERNEL(int i, int j, int k, View<int> u) { u(i, j, k) = slow_hash({i, j, k}, repeat); });
}

// The buffer is released while its kernels may still be queued, and the next box is given the same memory.
void square_through_scratch(Field<int>& field, int local_box) {
    const Box box = field.valid_points(local_box);
    const detail::Views<int> views = field.views(0);
    DeviceArray<int> buffer(field.runtime(), box.size());
    int* const scratch = buffer.data();
    for_each_index("gather", field.runtime(), box.size(),
                   [=] ASHLAR_KERNEL(std::int64_t n) { scratch[box.size() - 1 - n] = views[local_box](box.point(n)); });
    for_each_index("scatter", field.runtime(), box.size(),
                   [=] ASHLAR_KERNEL(std::int64_t n) { views[local_box](box.point(n)) = square(scratch[n]); });
}

TEST(Kernels, RunInOrderWithoutTheUserWaiting) {
    const Geometry geometry({.cells = {16, 16, 16}});
    Field<int> u(Layout(runtime(), geometry, 4), {.name = "u"});
    for (int repeat = 0; repeat < 100; ++repeat) {
        write_slowly(u, repeat);
        for (int box = 0; box < u.layout().local_count(); ++box) square_through_scratch(u, box);
        const double total = sum(u);
        double expected = 0;
        for_each_point(geometry.domain(), [&](Index point) { expected += square(slow_hash(point, repeat)); });
        EXPECT_EQ(total, expected) << "repeat " << repeat;
    }
}

void look_up(const AxisTable& table, int axis, Field<>& field) {
    const AxisTable::Lookup lookup = table.lookup();
    for_each_cell("look up", with_ghosts(field), writes(field), [=] ASHLAR_KERNEL(int i, int j, int k, View<double> u) {
        u(i, j, k) = lookup(Index(i, j, k)[axis]);
    });
}

TEST(AxisTable, ContinuesBeyondWallsAndRepeatsAlongPeriodicAxes) {
    const Geometry geometry(
        {.cells = {4, 2}, .lo = {1, 10}, .hi = {3, 14}, .periodic = {false, true}, .first_index = {-2, 5}});
    const Layout layout(runtime(), geometry, 2);
    for (const int nodal : {0, 1}) {
        Field<> u(layout, {.name = "u", .centring = {nodal}, .ghosts = 3});
        const double offset = nodal == 1 ? 0 : 0.5;
        look_up(AxisTable(runtime(), geometry, 0, u.centring(), 3, square<double>), 0, u);
        EXPECT_TRUE(holds(u, [&](const Stored& at) { return square(2 + 0.5 * (at.point.x + offset)); }));
        look_up(AxisTable(runtime(), geometry, 1, u.centring(), 3, square<double>), 1, u);
        EXPECT_TRUE(holds(u, [&](const Stored& at) { return square(10 + 2 * ((at.point.y + 1) % 2 + offset)); }));
    }
}

TEST(AxisTable, RefusesAMissingAxisAndNegativeGhosts) {
    const Geometry geometry({.cells = {4}});
    EXPECT_THAT(refusal([&] { return AxisTable(runtime(), geometry, 3, {}, 0, square<double>); }), mentions("got 3"));
    EXPECT_THAT(refusal([&] { return AxisTable(runtime(), geometry, 0, {}, -1, square<double>); }), mentions("and -1"));
}

// Launchers check their arguments by making a KernelRequest, so these need no kernel each.
template <class... Arguments>
std::string refusal_of(const Arguments&... arguments) {
    return refusal([&] { return KernelRequest("probe", arguments...); });
}

class Refusals : public testing::Test {
public:
    Layout layout{runtime(), periodic_box({8, 8})};
    Field<> u = noise_with_ghosts(layout, 1, 1);
    Field<> v{layout, {.name = "v"}};
};

TEST_F(Refusals, NameAKernelWithNoPoints) {
    EXPECT_THAT(refusal_of(), mentions("'probe'", "no points"));
    EXPECT_THAT(refusal_of(over(layout, {}, -1)), mentions("'probe'", "negative number of ghost layers"));
}

TEST_F(Refusals, NameAFieldOnAnotherLayout) {
    Field<> elsewhere(Layout(runtime(), layout.geometry()), {.name = "elsewhere"});
    EXPECT_THAT(refusal([&] { laplacian(u, elsewhere); }), mentions("'laplacian'", "'u'", "another layout"));
    Field<> finer(Layout(runtime(), u.geometry().refined(2)), {.name = "finer"});
    EXPECT_THAT(refusal([&] { laplacian(u, finer); }), mentions("'u'", "one level"));
}

TEST_F(Refusals, NameAWrittenFieldOfAnotherCentring) {
    Field<> faces(layout, {.name = "faces", .centring = Centring::face(1)});
    EXPECT_THAT(refusal_of(writes(v), writes(faces)), mentions("'probe'", "'faces'", "centring"));
}

TEST_F(Refusals, NameAFieldWithTooFewGhosts) {
    EXPECT_THAT(refusal_of(reads(u, Reach{{0, 2, 0}}), writes(v)), mentions("'u'", "(0, 2, 0)", "(1, 1, 0)"));
    EXPECT_THAT(refusal_of(with_ghosts(u), reads(u, Reach{1})), mentions("'u'", "(2, 2, 0)"));
    EXPECT_THAT(refusal_of(with_ghosts(u), writes(v)), mentions("'v'", "(1, 1, 0)", "(0, 0, 0)"));
    EXPECT_THAT(refusal_of(reads(u, Reach{-1}), writes(v)), mentions("'u'", "negative Reach"));
}

TEST_F(Refusals, NameAFieldWithNoValues) {
    u.discard();
    EXPECT_THAT(refusal([&] { laplacian(u, v); }), mentions("'laplacian'", "'u'", "no values"));
    EXPECT_THAT(refusal_of(updates(u)), mentions("'probe'", "'u'", "no values"));
}

TEST_F(Refusals, NameStaleGhostsUntilTheyAreFilled) {
    laplacian(noise_with_ghosts(layout, 1, 1), u);
    EXPECT_THAT(refusal([&] { laplacian(u, v); }), mentions("'laplacian'", "'u'", "stale"));
    fill_ghosts(u);
    EXPECT_NO_THROW(laplacian(u, v));
}

TEST_F(Refusals, NameAStencilInPlace) {
    EXPECT_THAT(refusal([&] { laplacian(u, u); }), mentions("'laplacian'", "'u'", "while reading its neighbours"));
}

void read_at_offset(const Field<>& field, Index offset, int component, Field<>& result) {
    for_each_cell("read at offset", reads(field, Reach{1}), writes(result),
                  [=] ASHLAR_KERNEL(int i, int j, int k, View<const double> u, View<double> v) {
                      v(i, j, k) = u(Index(i, j, k) + offset, component);
                  });
}

TEST(CheckedBuild, NamesTheKernelFieldAndIndexOfAnAccessOutOfBounds) {
    if (!checked_build) GTEST_SKIP() << "only a checked build looks";
    // One cell on each rank, so that all ranks fault, each at a known index.
    const int rank = runtime().ranks().rank();
    const Geometry geometry({.cells = {runtime().ranks().size()}, .periodic = {true}});
    std::vector<Box> cells;
    detail::chop(geometry.domain(), 1, cells);
    const Layout layout(runtime(), geometry, cells);
    const Field<> u = noise_with_ghosts(layout, 1, 2);
    Field<> v(layout, {.name = "v"});
    EXPECT_THAT(refusal([&] { read_at_offset(u, {2, 0, 0}, 0, v); }),
                mentions("'read at offset'", "'u' at " + to_string(Index(rank + 2, 0, 0))));
    EXPECT_THAT(refusal([&] { read_at_offset(u, 0, 1, v); }), mentions("'u'", "component 1"));
    EXPECT_NO_THROW(read_at_offset(u, 1, 0, v));
}

}  // namespace
}  // namespace ashlar::test
