// The descriptions that a mesh is made from: its geometry and the specs of its fields.

#include "ashlar/geometry/geometry.hpp"

#include <cmath>

#include "ashlar/base/inputs.hpp"
#include "support/fields.hpp"

namespace ashlar::test {
namespace {

std::vector<double> listed(Point point) { return {point.x, point.y, point.z}; }

TEST(Point, AddsSubtractsAndScalesAxisByAxis) {
    EXPECT_EQ(listed(Point{1, 2, 3} + 0.5 * (Point{10, 20, 30} - Point{2, 4, 8})), listed({5, 10, 14}));
}

TEST(Geometry, PlacesPointsByIndexAndCentring) {
    const Geometry geometry({.cells = {4, 8}, .lo = {-1, 2}, .hi = {1, 4}, .first_index = {-2, 10}});
    EXPECT_EQ(geometry.dimensions(), 2);
    EXPECT_EQ(geometry.domain(), (Box{{-2, 10, 0}, {1, 17, 0}}));
    EXPECT_EQ(listed(geometry.spacing()), listed({0.5, 0.25, 1}));
    EXPECT_EQ(listed(geometry.inverse_spacing()), listed({2, 4, 0}));
    EXPECT_EQ(geometry.cell_volume(), 0.125);
    EXPECT_EQ(listed(geometry.position(-2, 10, 0)), listed({-0.75, 2.125, 0.5}));
    EXPECT_EQ(listed(geometry.position(2, 9, 0, Centring::face(0))), listed({1, 1.875, 0.5}));
    EXPECT_EQ(listed(geometry.position(2, 18, 0, Centring::node())), listed({1, 4, 0.5}));
}

TEST(Geometry, PlacesMirrorImagesAlikeToTheBit) {
    for (const auto& [lo, hi] : {std::pair{0.0, 1.0}, {-0.3, 0.3}, {-7.0, 0.0}, {0.0, 12.56}, {1.0, 3.0}}) {
        for (int cells = 1; cells < 120; ++cells) {
            const Geometry geometry({.cells = {cells}, .lo = {lo}, .hi = {hi}});
            EXPECT_EQ(geometry.coordinate(0, 0, Centring::node()), lo);
            EXPECT_EQ(geometry.coordinate(0, cells, Centring::node()), hi);
            for (const int nodal : {0, 1}) {
                const auto at = [&](int index) { return geometry.coordinate(0, index, {nodal}); };
                for (int i = 0; i < cells; ++i) {
                    EXPECT_EQ(at(i) - (lo + hi) / 2, (lo + hi) / 2 - at(cells - 1 + nodal - i)) << i << " of " << cells;
                    EXPECT_NEAR(at(i), lo + (hi - lo) * (i + 0.5 - 0.5 * nodal) / cells, 5e-16 * (hi - lo));
                }
            }
        }
    }
}

TEST(Geometry, RefinesAndCoarsensOnlyItsActiveAxes) {
    const Geometry coarse({.cells = {4, 3}, .first_index = {-2, 1}});
    const Geometry fine = coarse.refined({2, 4, 4});
    EXPECT_EQ(fine.domain(), (Box{{-4, 4, 0}, {3, 15, 0}}));
    EXPECT_EQ(listed(fine.spacing()), listed({0.125, 1.0 / 12, 1}));
    EXPECT_EQ(fine.coarsened({2, 4, 4}).domain(), coarse.domain());
    EXPECT_THAT(refusal([&] { return coarse.coarsened(2); }), mentions("cannot be coarsened by (2, 2, 1)"));
    EXPECT_THAT(refusal([&] { return coarse.coarsened(0); }), mentions("cannot be coarsened"));
    EXPECT_THAT(refusal([&] { return coarse.refined(0); }), mentions("not positive"));
}

std::string refusal_of(const DomainSpec& spec) {
    return refusal([&] { return Geometry(spec); });
}

TEST(Geometry, RefusesASpecThatMakesNoSense) {
    const WithoutTraps no_traps;
    EXPECT_THAT(refusal_of({}), mentions("::cells", "one, two or three"));
    EXPECT_THAT(refusal_of({.cells = {2, 2, 2, 2}}), mentions("::cells", "one, two or three"));
    EXPECT_THAT(refusal_of({.cells = {2, 0}}), mentions("::cells", "at least one cell"));
    EXPECT_THAT(refusal_of({.cells = {2, 2}, .lo = {0}}), mentions("::lo", "one per axis"));
    EXPECT_THAT(refusal_of({.cells = {2, 2}, .hi = {1}}), mentions("::hi", "one per axis"));
    EXPECT_THAT(refusal_of({.cells = {2, 2}, .periodic = {true}}), mentions("::periodic", "one per axis"));
    EXPECT_THAT(refusal_of({.cells = {2}, .first_index = {0, 0}}), mentions("::first_index", "one per axis"));
    for (const double hi : {0.0, -1.0, 1e-320, HUGE_VAL, std::nan("")})
        EXPECT_THAT(refusal_of({.cells = {2, 2}, .hi = {1, hi}}), mentions("::hi", "along y"));
}

TEST(Geometry, RefusesSizesThatCannotBeRepresented) {
    constexpr int limit = Geometry::index_limit;
    EXPECT_THAT(refusal_of({.cells = {limit + 1}}), mentions("::cells", "536870912"));
    EXPECT_THAT(refusal_of({.cells = {8}, .first_index = {2147483647}}), mentions("::first_index", "536870912"));
    EXPECT_THAT(refusal_of({.cells = {8}, .first_index = {-limit - 1}}), mentions("::first_index", "536870912"));
    EXPECT_THAT(refusal_of({.cells = {limit, limit, limit}}), mentions("::cells", "64 bits"));

    const Geometry line({.cells = {limit / 2}});
    EXPECT_EQ(line.refined(2).domain().size(), limit);
    EXPECT_THAT(refusal([&] { return line.refined(4); }), mentions("fewer levels"));
    const Geometry cube({.cells = {1 << 20, 1 << 20, 1 << 20}});
    EXPECT_THAT(refusal([&] { return cube.refined(2); }), mentions("fewer levels"));
}

TEST(Geometry, ReadsInputsOverAProgramsDefaults) {
    Inputs inputs("mesh.cells = 4 8\nmesh.hi = 3 6\nmesh.first_index = -1 2");
    const Geometry geometry = Geometry::from_inputs(inputs, {.lo = {1, 2, 3}, .periodic = {true, false, true}});
    EXPECT_EQ(geometry.domain(), (Box{{-1, 2, 0}, {2, 9, 0}}));
    EXPECT_EQ(geometry.periodic(), Index(1, 0, 0));
    EXPECT_EQ(listed(geometry.lo()), listed({1, 2, 0}));
    EXPECT_EQ(listed(geometry.hi()), listed({3, 6, 1}));
}

std::string refusal_of_inputs(const char* text) {
    Inputs inputs(text);
    return refusal([&] { return Geometry::from_inputs(inputs); });
}

TEST(Geometry, RefusesInputsByKey) {
    EXPECT_THAT(refusal_of_inputs(""), mentions("mesh.cells"));
    EXPECT_THAT(refusal_of_inputs("mesh.cells = 4 0"), mentions("mesh.cells"));
    EXPECT_THAT(refusal_of_inputs("mesh.cells = 1000000000"), mentions("mesh.cells", "536870912"));
    EXPECT_THAT(refusal_of_inputs("mesh.cells = 4 4\nmesh.periodic = 1"), mentions("mesh.periodic", "one per axis"));
    EXPECT_THAT(refusal_of_inputs("mesh.cells = 4\nmesh.lo = 2"), mentions("mesh.hi", "from 2 to 1"));
}

Layout square_layout() { return {runtime(), Geometry({.cells = {4, 4}})}; }

TEST(FieldSpec, LosesItsGhostsAndStaggeringOnInactiveAxes) {
    const Field<> u(square_layout(), {.name = "u", .centring = Centring::node(), .ghosts = 2});
    EXPECT_EQ(u.ghosts(), Index(2, 2, 0));
    EXPECT_EQ(u.centring().nodal, Index(1, 1, 0));
    EXPECT_TRUE(holds(u, [](const Stored&) { return 0.0; }));
}

TEST(FieldSpec, NamesItsComponents) {
    EXPECT_EQ((FieldSpec{.name = "u"}).component_name(0), "u");
    EXPECT_EQ((FieldSpec{.name = "u", .components = 2}).component_name(1), "u_1");
    EXPECT_EQ((FieldSpec{.name = "u", .components = 2, .component_names = {"a", "b"}}).component_name(1), "b");
}

std::string refusal_of_field(const FieldSpec& spec) {
    return refusal([&] { return Field<>(square_layout(), spec); });
}

TEST(FieldSpec, IsRefusedWhenItMakesNoSense) {
    EXPECT_THAT(refusal_of_field({}), mentions("'' cannot name"));
    EXPECT_THAT(refusal_of_field({.name = "a b"}), mentions("'a b' cannot name"));
    EXPECT_THAT(refusal_of_field({.name = "u", .component_names = {"a/b"}}), mentions("'a/b' cannot name"));
    EXPECT_THAT(refusal_of_field({.name = "u", .components = 0}), mentions("'u'", "0 components"));
    EXPECT_THAT(refusal_of_field({.name = "u", .components = 65536}), mentions("'u'", "65536 components"));
    EXPECT_THAT(refusal_of_field({.name = "u", .component_names = {"a", "b"}}), mentions("'u'", "2 component names"));
    EXPECT_THAT(refusal_of_field({.name = "u", .ghosts = {1, -1, 0}}), mentions("'u'", "(1, -1, 0) ghost layers"));
    EXPECT_THAT(refusal_of_field({.name = "u", .ghosts = 1025}), mentions("'u'", "0 to 1024"));
    EXPECT_THAT(refusal_of_field({.name = "u", .centring = {2}}), mentions("'u'", "0 or 1"));
    EXPECT_THAT(refusal_of_field({.name = "u", .boundaries = Boundaries().on(Side::low(0), 1, dirichlet())}),
                mentions("'u'", "boundary for component 1"));
    EXPECT_THAT(refusal([] { Boundaries().on(Side::low(3), dirichlet()); }), mentions("axis 3"));
    EXPECT_THAT(refusal([] { Boundaries().on(Side::low(0), -1, dirichlet()); }), mentions("component -1"));
}

}  // namespace
}  // namespace ashlar::test
