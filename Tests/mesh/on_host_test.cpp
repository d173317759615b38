#include "ashlar/mesh/on_host.hpp"

#include "ashlar/mesh/for_each.hpp"
#include "ashlar/mesh/ghosts.hpp"
#include "ashlar/mesh/measures.hpp"
#include "support/testing.hpp"

namespace ashlar::test {
namespace {

Field<> numbered(const Layout& layout) {
    Field<> field(layout, {.name = "u", .components = 2, .ghosts = 2, .boundaries = dirichlet()});
    for_each_cell("number", writes(field), [] ASHLAR_KERNEL(int i, int j, int k, View<double> u) {
        u(i, j, k, 0) = i + 1000.0 * j;
        u(i, j, k, 1) = i * j - k;
    });
    fill_ghosts(field);
    return field;
}

struct Stencil {
    ASHLAR_ANY_CALLER template <class From, class To>
    ASHLAR_INLINE void operator()(int i, int j, int k, const From& u, const To& v) const {
        v(i, j, k) = float(u(i - 2, j, k - 1, 0) - u(i + 1, j + 1, k, 1));
    }
};

TEST(OnHost, BoxesAndTilesGiveWhatAKernelDoes) {
    for (const int max_box : {0, 7}) {
        const Field<> u = numbered(Layout(runtime(), Geometry({.cells = {131, 18, 9}}), max_box));
        const FieldSpec spec{.name = "v", .centring = Centring::face(1)};
        Field<float> expected(u.layout(), spec);
        for_each_cell("kernel", reads(u, Reach{2}), writes(expected), Stencil{});

        const auto routine = [](const Box& points, HostArray<const double> from, HostArray<float> to) {
            for_each_point(points, [&](Index at) { Stencil{}(at.x, at.y, at.z, from, to); });
        };
        Field<float> by_box(u.layout(), spec, Unwritten{});
        Field<float> by_tile(u.layout(), spec, Unwritten{});
        for_each_host_box("boxes", reads(u, Reach{2}), writes(by_box), routine);
        for_each_host_tile("tiles", reads(u, Reach{2}), writes(by_tile), routine);
        EXPECT_EQ(digest(by_box), digest(expected));
        EXPECT_EQ(digest(by_tile), digest(expected));
    }
}

TEST(OnHost, WhatARoutineLeavesOutIsKeptOrElseNotANumber) {
    const WithoutTraps quiet;
    Field<> u = numbered(Layout(runtime(), Geometry({.cells = {6, 6}}), 4));
    const double before = sum(u, 1);
    const auto set_first = [](const Box& points, HostArray<double> to) {
        for_each_point(points, [&](Index at) { to(at.x, at.y, at.z) = 1; });
    };
    for_each_host_tile("first", with_ghosts(u), writes(u), set_first);
    EXPECT_EQ(sum(u, 0), 36);
    EXPECT_EQ(sum(u, 1), before);
    EXPECT_EQ(u.fresh_ghosts(), u.ghosts());

    u.discard();
    for_each_host_tile("first", writes(u), set_first);
    EXPECT_TRUE(std::isnan(sum(u, 1)));
    EXPECT_THAT(
        refusal([&] { for_each_host_box("stale", reads(u, Reach{1}), [](const Box&, HostArray<const double>) {}); }),
        mentions("'stale'", "'u'", "fill them"));
}

}  // namespace
}  // namespace ashlar::test
