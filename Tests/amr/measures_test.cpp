#include "ashlar/amr/integral.hpp"
#include "ashlar/amr/probe.hpp"
#include "ashlar/amr/tag_rules.hpp"
#include "ashlar/mesh/ghosts.hpp"
#include "support/hierarchies.hpp"

namespace ashlar::test {
namespace {

struct TimesX {
    ASHLAR_INLINE double operator()(int i, int j, int k, Point centre, View<const double> u) const {
        return centre.x * u(i, j, k);
    }
};

TEST(Measures, IntegralsCountEachPlaceOnceOnItsFinestLevel) {
    for (int trial = 0; trial < 8; ++trial) {
        Dice dice(trial);
        Hierarchy hierarchy(runtime(), random_geometry(dice, 6), random_settings(dice, 2));
        AmrField<double> u(hierarchy, {.name = "u"});
        hierarchy.build({}, tagger(random_tags(trial, 1)));
        double total = 0;
        double moment = 0;
        for (const Level& level : hierarchy.levels()) {
            set_values(u[level], [&](const Stored& at) { return noise(at.point, level); });
            for_each_cell_of(level, [&](Index cell) {
                if (level + 1 < hierarchy.level_count() &&
                    times_covered(hierarchy[level + 1].layout.boxes(), cell * hierarchy.ratio()) > 0)
                    return;
                total += noise(cell, level) * level.geometry.cell_volume();
                moment += noise(cell, level) * level.geometry.cell_volume() * level.geometry.coordinate(0, cell.x);
            });
        }
        EXPECT_NEAR(integral(u), total, 1e-11);
        EXPECT_NEAR(integral("moment", u, TimesX{}), moment, 1e-11);
    }
}

TEST(Measures, AreExactForALinearFieldOfAnyCentring) {
    const auto linear = [](Point at) { return 1 + 2 * at.x - 3 * at.y; };
    for (const Centring centring : {Centring::cell(), Centring::face(1), Centring::node()}) {
        Hierarchy hierarchy(runtime(), Geometry({.cells = {8, 6}, .first_index = {-3, 2}}),
                            {.max_level = 2, .tile = 2, .max_box = 4});
        AmrField<double> u(hierarchy, {.name = "u", .components = 2, .centring = centring});
        hierarchy.build(
            [&](const Level& level) {
                set_values(u[level], [&](const Stored& at) {
                    return at.component * linear(level.geometry.position(at.point.x, at.point.y, 0, centring));
                });
            },
            tagger(random_tags(1, 2)));
        EXPECT_NEAR(integral(u, 1), 0.5, 1e-14);
        for (int n = 0; n <= 20; ++n) {
            const Point place{n / 20.0, n * 7 % 21 / 20.0};
            EXPECT_NEAR(probe(u, place, 1), linear(place), 1e-14);
        }
        EXPECT_THAT(refusal([&] { probe(u, {0.5, 1.01}); }), mentions("'u'", "y = 1.01"));
    }
}

TEST(Measures, ProbesTakeTheFinestLevelAndWrap) {
    Hierarchy hierarchy(runtime(), Geometry({.cells = {16}, .periodic = {true}}),
                        {.max_level = 1, .fixed = {{1, {{{0.25}, {0.5}}}}}});
    AmrField<float> u(hierarchy, {.name = "u"});
    hierarchy.build({});
    for (const Level& level : hierarchy.levels())
        set_values(u[level], [&](const Stored& at) { return 100 * level + at.point.x; });
    EXPECT_EQ(probe(u, {0.375}), 111.5);
    EXPECT_EQ(probe(u, {0.75}), 11.5);
    EXPECT_EQ(probe(u, {0}), 7.5);
}

TEST(Measures, IntegralsTakeIntegers) {
    Hierarchy hierarchy(runtime(), Geometry({.cells = {16}}));
    AmrField<int> u(hierarchy, {.name = "u"});
    hierarchy.build([&](const Level& level) { set_values(u[level], [](const Stored& at) { return at.point.x; }); });
    EXPECT_EQ(integral(u), 7.5);
}

template <class T>
void expect_tags_of_each_rule() {
    const std::array values{1.0, 1.0, 1.0, 2.0, 3.0, 4.0, 4.0, 4.001, 4.0, 4.0};
    Field<T> u(Layout(runtime(), Geometry({.cells = {3, 10}}), 3),
               {.name = "u", .components = 2, .ghosts = 1, .boundaries = neumann()});
    set_values(u, [&](const Stored& at) { return at.is_ghost ? 0 : at.component * values[at.point.y]; });
    fill_ghosts(u);
    const auto tagged = [&](TagBy rule, double threshold) {
        Tags tags(u.layout());
        tag_by(tags, u, rule, threshold, 1);
        const Gathered marks(tags.marks());
        std::string row;
        for (int j = 0; j < 10; ++j) row += marks({1, j, 0}) != 0 ? '#' : '.';
        return row;
    };
    EXPECT_EQ(tagged(TagBy::above, 3), ".....#####");
    EXPECT_EQ(tagged(TagBy::below, 2), "###.......");
    EXPECT_EQ(tagged(TagBy::gradient, 0.5), "..####....");
    EXPECT_EQ(tagged(TagBy::curvature, 0.5), "..#..#....");
}

TEST(TagRules, FindValuesSlopesAndKinksInEveryType) {
    expect_tags_of_each_rule<double>();
    expect_tags_of_each_rule<float>();
    expect_tags_of_each_rule<int>();
}

}  // namespace
}  // namespace ashlar::test
