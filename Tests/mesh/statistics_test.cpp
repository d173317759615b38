// Reductions of many numbers at once, against sums on the host of terms that add up without rounding.

#include "ashlar/ashlar.hpp"
#include "support/hierarchies.hpp"

namespace ashlar::test {
namespace {

int small_value(Index point, int component = 0) { return int(20 * test::noise(point, component)) - 8; }

template <class T>
Field<T> small_values() {
    Field<T> field(Layout(runtime(), Geometry({.cells = {9, 7, 5}, .hi = {9, 7, 5}}), 4),
                   {.name = "u", .components = 2, .ghosts = 1});
    set_values(field, [](const Stored& at) { return at.is_ghost ? 1000 : small_value(at.point, at.component); });
    return field;
}

// The second entry's large terms cancel, and any rounding on the way would lose the small ones.
struct ThreeTerms {
    ASHLAR_INLINE std::array<double, 3> operator()(int i, int j, int k, View<const double> u) const {
        return {u(i, j, k), i == 0 ? 1e200 : i == 8 ? -1e200 : u(i, j, k, 1), double(j * k)};
    }
};

TEST(ManySums, OfArraysAreExact) {
    const Field<double> u = small_values<double>();
    std::array<double, 3> sums{};
    for_each_point(u.geometry().domain(), [&](Index at) {
        sums = {sums[0] + small_value(at), sums[1] + (at.x % 8 == 0 ? 0 : small_value(at, 1)), sums[2] + at.y * at.z};
    });
    EXPECT_EQ(reduce_sum("three", reads(u), ThreeTerms{}), sums);
    EXPECT_EQ(reduce_max("three", reads(u), ThreeTerms{}), (std::array{11.0, 1e200, 24.0}));
    EXPECT_EQ(reduce_min("three", reads(u), ThreeTerms{}), (std::array{-8.0, -1e200, 0.0}));
}

struct ByRowAndComponent {
    ASHLAR_INLINE void operator()(int i, int j, int k, Bins bins, View<const double> u) const {
        for (int n = 0; n < u.components; ++n) bins.add(2 * j + n, u(i, j, k, n));
    }
};

TEST(ManySums, InBinsTakeSeveralTermsFromAPoint) {
    const Field<double> u = small_values<double>();
    std::vector<double> sums(14);
    for (int n = 0; n < 2; ++n)
        for_each_point(u.geometry().domain(), [&](Index at) { sums[2 * at.y + n] += small_value(at, n); });
    EXPECT_EQ(reduce_bins("rows", 14, reads(u), ByRowAndComponent{}), sums);
    EXPECT_THAT(refusal([&] { reduce_bins("rows", 13, reads(u), ByRowAndComponent{}); }),
                mentions("'rows'", "45 terms", "0 to 12"));
    EXPECT_THAT(refusal([&] { reduce_bins("rows", 0, reads(u), ByRowAndComponent{}); }), mentions("0 bins"));
}

template <class T>
void check_statistics() {
    const Field<T> u = small_values<T>();
    std::vector<double> counts(4);
    std::vector<double> planes(7);
    std::array<double, 2> near{};
    std::optional<Index> first_largest;
    std::array<double, 3> totals{};
    for_each_point(u.geometry().domain(), [&](Index at) {
        const int value = small_value(at, 1);
        if (value >= 0 && value <= 8) ++counts[std::min(value / 2, 3)];
        planes[at.y] += value;
        if (square(at.x - 4) + square(at.y - 3) + square(at.z - 2) < 4) near = {near[0] + value, near[1] + 1};
        if (value == 11 && !first_largest) first_largest = at;
        for (const int term : {value, small_value(at)})
            totals = {totals[0] + term, totals[1] + std::abs(term), totals[2] + square(term)};
    });
    for (double& plane : planes) plane /= 45;
    EXPECT_EQ(histogram(u, {0, 8, 4}, 1), counts);
    EXPECT_EQ(plane_means(u, 1, 1), planes);
    const std::vector<double> shells = radial_means(u, {4.5, 3.5, 2.5}, {0, 8, 4}, 1);
    EXPECT_EQ(shells.front(), near[0] / near[1]);
    EXPECT_TRUE(std::isnan(shells.back()));
    const Extreme largest = locate_maximum(u, 1);
    EXPECT_EQ(std::tuple(largest.value, largest.point, largest.position.x),
              std::tuple(11, first_largest, first_largest->x + 0.5));
    EXPECT_EQ(small_value(locate_minimum(u).point), -8);
    EXPECT_EQ((std::array{sum(u, all_components), norm_1(u, all_components), dot(u, u, all_components)}), totals);
    EXPECT_EQ(norm_max(u, all_components), 11);
    EXPECT_THAT(refusal([&] { histogram(u, {1, 1, 3}); }), mentions("rising order"));
}

TEST(Statistics, OfEachTypeOfValue) {
    check_statistics<double>();
    check_statistics<float>();
    check_statistics<int>();
}

}  // namespace
}  // namespace ashlar::test
