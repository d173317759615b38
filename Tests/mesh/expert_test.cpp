// Subfields, the table of boxes, arithmetic on fields, lookup tables, and kernels that fail.

#include "ashlar/ashlar.hpp"
#include "ashlar/mesh/layout/field_snapshot.hpp"
#include "support/hierarchies.hpp"

namespace ashlar::test {
namespace {

using ReadView = View<const double>;

Layout walled_plane() { return {runtime(), Geometry({.cells = {12, 10}}), 5}; }

double label_at(const Stored& at) { return label_of(at.point, at.component); }

template <class T>
void expect_valid_values(const Field<T>& field, const std::function<double(Index, int)>& expected) {
    for (int component = 0; component < field.components(); ++component) {
        const Gathered found(field, component);
        for_each_point(field.geometry().domain(), [&](Index point) {
            EXPECT_EQ(found(point), T(expected(point, component))) << to_string(point) << component;
        });
    }
}

void set_from_left_neighbour(const Field<double>& from, Field<double> to) {
    for_each_cell("from the left", reads(from, Reach{1}), writes(to),
                  [] ASHLAR_KERNEL(int i, int j, int k, ReadView u, View<double> v) {
                      for (int n = 0; n < v.components; ++n) v(i, j, k, n) = u(i - 1, j, k, n);
                  });
}

Boundary wall_of_component_number() {
    return wall_condition([] ASHLAR_KERNEL(Wall wall) { return dirichlet(1e5 * wall.component); });
}

TEST(Subfield, SharesValuesAndKeepsItsOwnGhostsAndBoundaries) {
    const Boundaries walls = Boundaries(Boundary::fixed(-1))
                                 .on(Side::low(0), 1, Boundary::fixed(-7))
                                 .on(Side::low(0), 2, wall_of_component_number());
    Field<double> u(walled_plane(), {.name = "u", .components = 5, .ghosts = 1, .boundaries = walls});
    set_values(u, label_at);
    fill_ghosts(u.subfield(1, 2));
    EXPECT_EQ(u.fresh_ghosts(), Index(0));
    EXPECT_THAT(refusal([&] { set_from_left_neighbour(u.subfield(0, 2), u.subfield(3, 2)); }), mentions("stale"));
    EXPECT_THAT(refusal([&] { set_from_left_neighbour(u.subfield(1, 2), u.subfield(2, 2)); }),
                mentions("its neighbours"));
    set_from_left_neighbour(u.subfield(1, 2), u.subfield(3, 2));
    expect_valid_values(u, [](Index point, int n) {
        if (n < 3) return label_of(point, n);
        if (point.x > 0) return label_of(point - Index::unit(0), n - 2);
        return n == 3 ? -7 : 4e5 - label_of(point, 2);
    });
    EXPECT_EQ(u.subfield(1, 3).subfield(1).spec().component_name(0), "u_2");
    EXPECT_EQ(sum(u.subfield(1, 3).subfield(1)), sum(u, 2));
    EXPECT_THAT(refusal([&] { return u.subfield(4, 2); }), mentions("'u'", "0 to 4"));
}

TEST(Subfield, IsCopiedFilledAndSeenFromTheHost) {
    Field<float> from(walled_plane(), {.name = "from", .components = 3, .ghosts = 2});
    Field<float> to(Layout(runtime(), from.geometry(), 4), {.name = "to", .components = 3}, Unwritten{});
    set_values(from, label_at);
    copy(from.subfield(1, 2), to.subfield(0, 2));
    EXPECT_FALSE(to.has_values());
    fill(to.subfield(2), 9);
    EXPECT_TRUE(to.has_values());
    for_each_host_box("negate", updates(to.subfield(1)), [](const Box& points, HostArray<float> a) {
        for_each_point(points, [&](Index at) { a(at.x, at.y, at.z) *= -1; });
    });
    expect_valid_values(to, [](Index point, int n) { return n == 2 ? 9 : (1 - 2 * n) * label_of(point, n + 1); });
    EXPECT_THAT(refusal([&] { copy(to.subfield(0, 2), to.subfield(1, 2)); }), mentions("second field"));
}

void double_through_table(Field<double> field) {
    const DeviceArray<BoxData<double>> table(runtime(), box_table(field));
    const auto boxes = table.span();
    for_each_index("own kernel", runtime(), std::ssize(table), [=] ASHLAR_KERNEL(std::int64_t number) {
        const BoxData<double> box = boxes[number];
        for (int point = 0; point < box.valid.size(); ++point) {
            const Index at = box.valid.point(point);
            for (int n = 0; n < box.components; ++n) box(at.x, at.y, at.z, n) *= 2;
        }
    });
    field.mark_written();
}

TEST(BoxTable, LetsOneLaunchReachEveryBox) {
    Field<double> u(walled_plane(), {.name = "u", .components = 3, .ghosts = 2});
    set_values(u, label_at);
    double_through_table(u.subfield(1, 2));
    expect_valid_values(u, [](Index point, int n) { return (n == 0 ? 1 : 2) * label_of(point, n); });
}

template <class T>
void check_arithmetic() {
    const Layout layout = walled_plane();
    Field<T> x(layout, {.name = "x", .components = 2, .ghosts = 1});
    Field<T> y(layout, {.name = "y", .components = 2});
    Field<T> one(layout, {.name = "one"});
    set_values(x, label_at);
    set_values(y, [](const Stored& at) { return at.point.y + at.component; });
    set_values(one, [](const Stored& at) { return 1 << at.point.x % 3; });
    linear_combination(y, 2, x, -3, y);
    axpy(y, 0.5, x);
    rescale(y, 2, 1);
    multiply(y, y, one);
    divide(x, y, one);
    const auto expected = [](Index point, int n) { return 5 * label_of(point, n) - 6 * (point.y + n) + 1; };
    expect_valid_values(x, expected);
    expect_valid_values(y, [&](Index point, int n) { return expected(point, n) * (1 << point.x % 3); });
    EXPECT_THAT(refusal([&] { axpy(y, 1, one); }), mentions("'y'", "'one'", "components"));
}

TEST(Arithmetic, OfDoublesAndFloats) {
    check_arithmetic<double>();
    check_arithmetic<float>();
}

double trilinear(Point p) { return (1 + p.x) * (2 - p.y) * (3 + p.z); }

std::vector<double> looked_up(const LookupTable& table, int component, const std::vector<Point>& points) {
    const DeviceArray<Point> places(runtime(), points);
    DeviceArray<double> found(runtime(), 2 * points.size());
    const auto lookup = table.lookup().component(component);
    const auto at = places.span();
    const auto to = found.span();
    for_each_index("look up", runtime(), std::ssize(points), [=] ASHLAR_KERNEL(std::int64_t n) {
        to[2 * n] = lookup(at[n].x, at[n].y, at[n].z);
        to[2 * n + 1] = lookup.covers(at[n].x, at[n].y, at[n].z) ? 1 : 0;
    });
    return found.to_host();
}

TEST(LookupTable, IsExactForATrilinearFunctionAndHoldsItsEnds) {
    TableSpec spec{.axes = {{0, 0.125, 0.25, 0.5, 4}, {-1, 0, 1}, {0, 7, 7.5, 8}}, .components = 2};
    for (const double sign : {1, -1})
        for_each_point(Box::of_extent({5, 3, 4}), [&](Index n) {
            spec.values.push_back(sign * trilinear({spec.axes[0][n.x], spec.axes[1][n.y], spec.axes[2][n.z]}));
        });
    EXPECT_THAT(looked_up(LookupTable(runtime(), spec), 1, {{0.375, 0.5, 3.5}, {4, -1, 7.25}, {9, -3, 8}}),
                testing::ElementsAre(-trilinear({0.375, 0.5, 3.5}), 1, -trilinear({4, -1, 7.25}), 1,
                                     -trilinear({4, -1, 8}), 0));
    // Only a function with kinks shows that the search has found the right interval.
    const LookupTable kinked(runtime(), {.axes = {{0, 1, 2, 3, 100}}, .values = {0, 5, 1, 7, 7}});
    EXPECT_THAT(looked_up(kinked, 0, {{0.5}, {1.5}, {2.5}, {50}}), testing::ElementsAre(2.5, 1, 3, 1, 4, 1, 7, 1));
    EXPECT_THAT(refusal([] { LookupTable(runtime(), {.axes = {{0, 0}}, .values = {1, 2}}); }),
                mentions("above the one before"));
    EXPECT_THAT(refusal([] { LookupTable(runtime(), {.axes = {{0, 1}}, .values = {1}}); }),
                mentions("1 values", "2 points"));
}

void require_in_range(const Field<double>& field, double lowest, double highest) {
    for_each_cell("check", reads(field), may_fail("too low"), may_fail("too high"),
                  [=] ASHLAR_KERNEL(int i, int j, int k, ReadView u, Failure low, Failure high) {
                      if (u(i, j, k) < lowest) low.at(i, j, k);
                      if (u(i, j, k) > highest) high.at(i, j, k);
                  });
}

TEST(Failure, NamesTheFirstCellAndTheReasonOnEveryRank) {
    Field<double> u(walled_plane(), {.name = "u"});
    set_values(u, [](const Stored& at) { return at.point.x * at.point.y; });
    require_in_range(u, 0, 99);
    EXPECT_THAT(refusal([&] { require_in_range(u, 0, 50); }), mentions("'check'", "cell (11, 5)", "0.55)", "too high"));
    EXPECT_THROW(require_in_range(u, 1, 99), KernelFailure);
}

Boundary scaled_by(const Field<int>& factors) {
    return boundary_function(
        factors, [] ASHLAR_KERNEL(int /*i*/, int /*j*/, int /*k*/, Ghost ghost, ReadView u, View<const int> factor) {
            return factor(ghost.mirror) * u(ghost.mirror);
        });
}

Boundary copy_of(const Field<double>& other) {
    return boundary_function(other, [] ASHLAR_KERNEL(int i, int j, int k, Ghost /*ghost*/, ReadView /*u*/, ReadView v) {
        return v(i, j, k);
    });
}

TEST(BoundaryFunction, FillsTheFieldThatItReadsOnAllRanksIfOneHasWrittenIt) {
    const Layout layout(runtime(), Geometry({.cells = {8}}), 2);
    Field<double> other(layout, {.name = "other", .ghosts = 1, .boundaries = neumann()});
    Field<double> u(layout, {.name = "u", .ghosts = 1, .boundaries = copy_of(other)});
    fill_ghosts(other);
    if (runtime().ranks().rank() == layout.owners().front()) fill(other, 5);
    fill_ghosts(u);
    if (runtime().ranks().rank() == layout.owners().front()) {
        EXPECT_EQ(u.to_host(0)(Index(-1, 0, 0)), 5);
    }
}

TEST(BoundaryFunction, ReadsAnotherFieldInTheCornersToo) {
    const Layout layout = walled_plane();
    Field<int> factors(layout, {.name = "factors", .ghosts = 1, .boundaries = Boundary::extrapolated()});
    Field<double> u(layout, {.name = "u", .ghosts = 1, .boundaries = scaled_by(factors)});
    set_values(factors, [](const Stored& at) { return at.is_ghost ? 0 : 2 + at.point.x + at.point.y; });
    set_values(u, label_at);
    fill_ghosts(u);
    EXPECT_TRUE(holds(u, [&](const Stored& at) {
        const Index inside = lesser(greater(at.point, 0), u.geometry().domain().hi);
        return label_of(inside) *
               std::pow(2 + inside.x + inside.y, int{inside.x != at.point.x} + int{inside.y != at.point.y});
    }));
}

// A snapshot shares the field's values until they are about to change, so it has to learn of every way to write.
TEST(FieldSnapshot, KeepsItsValuesHoweverTheFieldIsWritten) {
    using Table = std::vector<BoxData<double>>;
    const auto zero_through = [](const Table& table) {
        for (const BoxData<double>& box : table)
            runtime().device().zero(box.data, sizeof(double) * box.stride_component);
    };
    const std::function<void(Field<double>&, const Table&)> ways[] = {
        [](Field<double>& /*u*/, const Table&) {},
        [](Field<double>& u, const Table&) { fill(u, 3.0); },
        [](Field<double>& u, const Table&) { rescale(u, 2, 1); },
        [](Field<double>& u, const Table&) { set_values(u, [](const Stored&) { return 5.0; }); },
        [](Field<double>& u, const Table&) { copy(u.subfield(0), u.subfield(1)); },
        [](Field<double>& u, const Table&) { set_from_left_neighbour(u.subfield(0), u.subfield(1)); },
        [&](Field<double>& u, const Table&) { zero_through(box_table(u)); },
        [&](Field<double>& /*u*/, const Table& earlier) { zero_through(earlier); },
    };
    for (const auto& write : ways) {
        SCOPED_TRACE(&write - ways);
        Field<double> u(walled_plane(), {.name = "u", .components = 2, .ghosts = 1, .boundaries = neumann()});
        set_values(u, label_at);
        fill_ghosts(u);
        const Table earlier = &write + 1 == std::end(ways) ? box_table(u) : Table{};
        const detail::FieldSnapshot snapshot(u);
        for (int turn = 0; turn < 2; ++turn) {
            write(u, earlier);
            snapshot.restore(u);
            expect_valid_values(u, [](Index point, int n) { return label_of(point, n); });
            EXPECT_EQ(u.fresh_ghosts(), u.ghosts());
        }
    }
}

}  // namespace
}  // namespace ashlar::test
