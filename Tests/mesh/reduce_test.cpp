#include "ashlar/mesh/reduce.hpp"

#include <set>

#include "ashlar/base/numerics/box_lists.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/measures.hpp"
#include "support/fields.hpp"
#include "support/hard_sums.hpp"

namespace ashlar::test {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

template <class T>
struct ValueAt {
    ASHLAR_INLINE T operator()(int i, int j, int k, View<const T> u) const { return u(i, j, k); }
};

template <class T>
struct One {
    ASHLAR_INLINE T operator()(int /*i*/, int /*j*/, int /*k*/) const { return 1; }
};

// `values` along x, with the last rank owning nothing if there are several.
template <class T>
Field<T> row_of(const std::vector<double>& values, int box_length) {
    const Geometry geometry({.cells = {int(values.size())}});
    std::vector<Box> boxes;
    detail::chop(geometry.domain(), box_length, boxes);
    std::vector<int> owners(boxes.size());
    for (int box = 0; box < std::ssize(boxes); ++box) owners[box] = box % greater(1, runtime().ranks().size() - 1);
    Field<T> field(Layout(runtime(), geometry, boxes, owners), {.name = "row"});
    set_values(field, [&](const Stored& at) { return values[at.point.x]; });
    return field;
}

TEST(Sum, IsTheTrueSumRoundedOnce) {
    const WithoutTraps no_traps;
    for (const HardSum& hard : hard_sums()) {
        for (const int box_length : {3, 5000}) {
            const Field<> terms = row_of<double>(hard.terms, box_length);
            EXPECT_PRED2(same_number, reduce_sum("hard", reads(terms), ValueAt<double>{}), hard.answer) << hard.name;
        }
    }
}

TEST(Sum, IsExactOnAMeshLargeEnoughForEveryThread) {
    const Geometry geometry({.cells = {70, 34, 21}});
    Dice dice(2);
    std::vector<double> terms(geometry.domain().size());
    for (std::size_t n = 2; n < terms.size(); n += 2) {
        const auto mantissa = double(random_mantissa(dice));
        terms[n] = std::ldexp(mantissa, dice.roll(-200, 200));
        terms[n + 1] = -terms[n];
    }
    terms[0] = 1e-80;
    dice.shuffle(terms);
    for (const int max_box : {Layout::no_limit, 5}) {
        Field<> u(Layout(runtime(), geometry, max_box), {.name = "u"});
        set_values(u, [&](const Stored& at) { return terms[geometry.domain().ordinal(at.point)]; });
        EXPECT_EQ(sum(u), 1e-80);
    }
}

TEST(Sum, CountsPast32Bits) {
    if (checked_build) GTEST_SKIP() << "too slow without full optimisation";
    const Geometry geometry({.cells = {1300, 1300, 1300}});
    std::vector<Box> boxes;
    detail::chop(geometry.domain(), ceil_divide(1300, runtime().ranks().size()), boxes);
    const Layout layout(runtime(), geometry, boxes);
    EXPECT_EQ(reduce_sum("count", over(layout), One<int>{}), 2197000000);
    EXPECT_EQ(reduce_sum("count", over(layout), One<double>{}), 2197000000.0);
}

TEST(Reductions, AreExactAtLengthsAroundAWavefront) {
    for (const int length : {1, 31, 32, 33, 63, 64, 65, 127, 128, 129, 1000}) {
        SCOPED_TRACE(length);
        // Each term is large enough to overflow a 32-bit total, and the extremes are at the two ends.
        constexpr std::int64_t top = 2000000000;
        std::vector<double> values(length);
        for (int n = 0; n < length; ++n) values[n] = double(top - n);
        const Field<int> u = row_of<int>(values, length);
        const std::int64_t total = top * length - length * (length - 1) / 2;
        EXPECT_EQ(reduce_sum("sum", reads(u), ValueAt<int>{}), total);
        EXPECT_EQ(reduce_min("min", reads(u), ValueAt<int>{}), top - (length - 1));
        EXPECT_EQ(reduce_max("max", reads(u), ValueAt<int>{}), top);
        EXPECT_EQ(sum(u), double(total));
        EXPECT_EQ(minimum(u), values.back());
    }
}

TEST(Reductions, CountASharedNodeOnce) {
    for (const bool periodic : {false, true}) {
        const Geometry geometry({.cells = {16, 16, 16}, .periodic = {periodic, periodic, periodic}});
        const double nodes = periodic ? 4096 : 4913;
        for (const int max_box : {16, 8, 4}) {
            SCOPED_TRACE(max_box);
            Field<> u(Layout(runtime(), geometry, max_box), {.name = "u", .centring = Centring::node(), .ghosts = 1});
            fill(u, 1);
            EXPECT_EQ(sum(u), nodes);
            EXPECT_EQ(norm_1(u), nodes);
            EXPECT_EQ(norm_2(u), std::sqrt(nodes));
            EXPECT_EQ(dot(u, u), nodes);
        }
    }
}

// The distinct points of a layout, each as its image in the domain.
std::vector<Index> points_of(const Layout& layout, Centring centring) {
    const Box all = centring.points(layout.geometry().domain());
    std::set<std::int64_t> ordinals;
    for (const Box& box : layout.boxes())
        for_each_point(centring.points(box),
                       [&](Index point) { ordinals.insert(all.ordinal(wrapped(layout.geometry(), point))); });
    std::vector<Index> points;
    points.reserve(ordinals.size());
    for (const std::int64_t ordinal : ordinals) points.push_back(all.point(ordinal));
    return points;
}

template <class T>
void check_measures(int seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const Geometry geometry = random_geometry(dice, 7);
    const Layout layout = random_partial_layout(dice, geometry);
    const FieldSpec spec{.name = "u", .components = 2, .centring = {random_index(dice, 0, 1)}, .ghosts = 1};
    const auto value = [&](Index point, int component) {
        return label_of(wrapped(geometry, point), component) - 49700;
    };
    Field<T> u(layout, spec);
    Field<T> threes(layout, spec);
    set_values(u, [&](const Stored& at) { return at.is_ghost ? 1e6 : value(at.point, at.component); });
    fill(threes, 3);

    double total = 0;
    double magnitudes = 0;
    double squares = 0;
    double lowest = infinity;
    double highest = -infinity;
    for (const Index point : points_of(layout, u.centring())) {
        const double term = value(point, 1);
        total += term;
        magnitudes += std::fabs(term);
        squares += term * term;
        lowest = std::min(lowest, term);
        highest = std::max(highest, term);
    }
    EXPECT_EQ(sum(u, 1), total);
    EXPECT_EQ(dot(u, threes, 1), 3 * total);
    EXPECT_EQ(norm_1(u, 1), magnitudes);
    EXPECT_EQ(norm_2(u, 1), std::sqrt(squares));
    EXPECT_EQ(norm_max(u, 1), std::max(-lowest, highest));
    EXPECT_EQ(minimum(u, 1), lowest);
    EXPECT_EQ(maximum(u, 1), highest);
}

TEST(Measures, MatchALoopOverTheDistinctPoints) {
    for (int seed = 0; seed < 30; seed += 3) {
        check_measures<double>(seed);
        check_measures<float>(seed + 1);
        check_measures<int>(seed + 2);
    }
}

TEST(Measures, RefuseAMissingComponentAndMixedCentrings) {
    const Layout layout(runtime(), Geometry({.cells = {4}}));
    const Field<> u(layout, {.name = "u", .components = 2});
    const Field<> faces(layout, {.name = "faces", .centring = Centring::face(0)});
    EXPECT_THAT(refusal([&] { sum(u, 2); }), mentions("'u'", "no component 2", "0 to 1"));
    EXPECT_THAT(refusal([&] { maximum(u, -1); }), mentions("'u'", "no component -1"));
    EXPECT_THAT(refusal([&] { dot(u, faces); }), mentions("'u'", "'faces'", "centrings"));
}

TEST(Extremes, IgnoreRanksThatOwnNothing) {
    const Field<> negative = row_of<double>({-3, -0.5, -8, -2}, 2);
    EXPECT_EQ(maximum(negative), -0.5);
    EXPECT_EQ(minimum(negative), -8);
    EXPECT_EQ(norm_max(negative), 8);
    EXPECT_EQ(minimum(row_of<double>({3, 0.5, 8, 2}, 2)), 0.5);

    const Field<int> integers = row_of<int>({-3, -1, -8, -2}, 2);
    EXPECT_EQ(reduce_max("max", reads(integers), ValueAt<int>{}), -1);
    EXPECT_EQ(reduce_min("min", reads(integers), ValueAt<int>{}), -8);
    EXPECT_EQ(reduce_sum("sum", reads(integers), ValueAt<int>{}), -14);
}

TEST(Extremes, AreNaNIfAnyValueIs) {
    const WithoutTraps no_traps;
    for (const double bad : {not_a_number, -not_a_number, std::bit_cast<double>(0x7ff0000000000001)}) {
        std::vector<double> values{-infinity, 1, bad, infinity};
        values.resize(40, 2);
        const Field<> u = row_of<double>(values, 32);
        EXPECT_TRUE(std::isnan(minimum(u)));
        EXPECT_TRUE(std::isnan(maximum(u)));
        EXPECT_TRUE(std::isnan(norm_max(u)));
    }
    const Field<> unbounded = row_of<double>({1, infinity, -infinity}, 1);
    EXPECT_EQ(minimum(unbounded), -infinity);
    EXPECT_EQ(maximum(unbounded), infinity);
}

struct SetAndCount {
    ASHLAR_INLINE int operator()(int i, int j, int k, View<int> marks) const { return marks(i, j, k) = 1; }
};

TEST(Reductions, WriteOnlyWhereTheyVisitEveryCopyOfAPoint) {
    const Layout layout(runtime(), Geometry({.cells = {8, 4}}), 2);
    Field<int> cells(layout, {.name = "cells"});
    EXPECT_EQ(reduce_sum("mark", writes(cells), SetAndCount{}), 32);
    EXPECT_EQ(sum(cells), 32);
    Field<int> nodes(layout, {.name = "nodes", .centring = Centring::node()});
    EXPECT_THAT(refusal([&] { return reduce_sum("mark", writes(nodes), SetAndCount{}); }),
                mentions("'mark'", "'nodes'", "for_each_cell"));
}

TEST(Reductions, OfALevelWithNoBoxesGiveTheirIdentities) {
    const Layout nothing(runtime(), Geometry({.cells = {4}}), std::vector<Box>{});
    const Field<> u(nothing, {.name = "u"});
    EXPECT_EQ(sum(u), 0);
    EXPECT_EQ(norm_max(u), 0);
    EXPECT_EQ(minimum(u), infinity);
    EXPECT_EQ(maximum(u), -infinity);
    EXPECT_FALSE(first_non_finite(u));

    const Field<int> integers(nothing, {.name = "integers"});
    EXPECT_EQ(reduce_min("min", reads(integers), ValueAt<int>{}), std::numeric_limits<std::int64_t>::max());
    EXPECT_EQ(reduce_max("max", reads(integers), ValueAt<int>{}), std::numeric_limits<std::int64_t>::min());
}

TEST(Digest, DependsOnTheRegionButNotOnBoxesOwnersOrGhosts) {
    for (int seed = 0; seed < 20; ++seed) {
        Dice dice(seed);
        const Geometry geometry = random_geometry(dice, 6);
        const Layout layout = random_partial_layout(dice, geometry);
        std::vector<Box> cells;
        for (const Box& box : layout.boxes()) detail::chop(box, 1, cells);
        dice.shuffle(cells);

        const Centring centring{random_index(dice, 0, 1)};
        Field<> u(layout, {.name = "u", .components = 2, .centring = centring});
        Field<> v(scattered(dice, geometry, cells), {.name = "v", .components = 2, .centring = centring, .ghosts = 1});
        const ValueRule value = [](const Stored& at) {
            return at.is_ghost ? at.box : label_of(at.point, at.component);
        };
        set_values(u, value);
        set_values(v, value);
        EXPECT_EQ(digest(u), digest(v)) << "seed " << seed;
    }
}

TEST(Digest, ChangesWithAnyValuePositionComponentOrLevel) {
    const Geometry geometry({.cells = {3, 3, 3}, .first_index = {-1, -1, -1}});
    Field<> u(Layout(runtime(), geometry, 2), {.name = "u", .components = 2});
    std::vector<std::uint64_t> digests{digest(u), digest(u, 1)};
    const auto add_spike = [&](Index point, int component, double height) {
        set_values(u, [&](const Stored& at) { return at.point == point && at.component == component ? height : 0.0; });
        digests.push_back(digest(u));
    };
    for_each_point(geometry.domain(), [&](Index point) { add_spike(point, 0, 1); });
    add_spike(0, 1, 1);
    for (const double height : {1 + 0x1p-52, -1.0, -0.0}) add_spike(0, 0, height);
    EXPECT_EQ(std::set(digests.begin(), digests.end()).size(), digests.size());
}

template <class T>
void check_first_non_finite() {
    const Geometry geometry({.cells = {6, 5, 4}, .first_index = {-3, 0, 2}});
    Field<T> u(Layout(runtime(), geometry, 2),
               {.name = "u", .components = 3, .centring = Centring::face(0), .ghosts = 1});
    // Each comes before those above it.
    const std::vector<FieldPoint> faults{
        {{-3, 0, 2}, 2}, {{3, 4, 5}, 1}, {{3, 4, 3}, 1}, {{3, 1, 3}, 1}, {{-2, 1, 3}, 1}};
    for (std::size_t count = 0; count <= faults.size(); ++count) {
        set_values(u, [&](const Stored& at) {
            for (std::size_t n = 0; n < count; ++n)
                if (faults[n].point == at.point && faults[n].component == at.component)
                    return n % 2 == 0 ? not_a_number : -infinity;
            return at.is_ghost ? not_a_number : double(std::numeric_limits<T>::max());
        });
        const std::optional<FieldPoint> found = first_non_finite(u);
        EXPECT_EQ(found.has_value(), count > 0);
        if (!found || count == 0) continue;
        EXPECT_EQ(found->point, faults[count - 1].point);
        EXPECT_EQ(found->component, faults[count - 1].component);
    }
}

TEST(FirstNonFinite, IsTheFirstValidPointInOrderOfComponentThenZThenYThenX) {
    check_first_non_finite<double>();
    check_first_non_finite<float>();
}

}  // namespace
}  // namespace ashlar::test
