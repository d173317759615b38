#include "ashlar/amr/interpolator.hpp"
#include "support/hierarchies.hpp"

namespace ashlar::test {
namespace {

AmrSettings refined_middle(Index ratio) {
    return {
        .max_level = 1, .ratio = ratio, .tile = 4, .max_box = 8, .fixed = {{1, {{{0.4, 0.4, 0.4}, {0.6, 0.6, 0.6}}}}}};
}

// Of the product of a quartic along each axis.
double cell_average(const Geometry& geometry, Index cell) {
    const auto primitive = [](double x) { return x * (1 + x * (-2 + x * (3 + x * (5 - 7 * x)))); };
    double product = 1;
    for (int axis = 0; axis < geometry.dimensions(); ++axis) {
        const auto at = [&](int side) { return primitive(geometry.coordinate(axis, side, Centring::node())); };
        product *= (at(cell[axis] + 1) - at(cell[axis])) * geometry.inverse_spacing()[axis];
    }
    return product;
}

template <class Expected>
void expect_ghosts(const Field<double>& field, const Expected& expected) {
    for (int box = 0; box < field.layout().local_count(); ++box) {
        const HostBox<double> values = field.to_host(box);
        double worst = 0;
        for_each_point(values.points(),
                       [&](Index point) { worst = std::max(worst, std::abs(values(point) - expected(point))); });
        EXPECT_LT(worst, 1e-12);
    }
}

TEST(Interpolation, QuarticIsExactForAveragesOfQuartics) {
    for (const Index ratio : {Index(2), Index(4, 1, 2)}) {
        for (int dimensions = 1; dimensions <= 3; ++dimensions) {
            Hierarchy hierarchy(runtime(), Geometry({.cells = std::vector(dimensions, 20)}), refined_middle(ratio));
            AmrField<double> u(
                hierarchy,
                {.name = "u", .ghosts = 2, .boundaries = neumann(), .interpolation = Interpolation::quartic});
            hierarchy.build([&](const Level& level) {
                set_values(u[level], [&](const Stored& at) {
                    return at.is_ghost ? 1e9 : cell_average(level.geometry, at.point);
                });
            });
            u.fill_ghosts(1);
            expect_ghosts(u[1], [&](Index cell) { return cell_average(hierarchy[1].geometry, cell); });
        }
    }
}

// From points three coarse cells away, so that the levels must nest more widely than for the library's own rules.
struct FromAfar {
    double offset;

    ASHLAR_INLINE double operator()(Child child, View<const double> coarse) const {
        const Index far(3, -3, 0);
        const Index along(3, 0, 0);
        const auto at = [&](Index step) { return coarse(child.parent + step, child.component); };
        const double slope = (at(along) - at(-along)) / 6;
        return offset + (at(far) + at(-far)) / 2 + slope * ((child.offset.x + 0.5) / child.ratio.x - 0.5);
    }
};

TEST(Interpolation, EachFieldHasItsOwnRuleForGhostsAndRegrids) {
    Hierarchy hierarchy(runtime(), Geometry({.cells = {24, 24}}),
                        {.max_level = 2, .tile = 2, .buffer = 0, .max_box = 4});
    const auto spec = [](const char* name, double offset) {
        return FieldSpec{
            .name = name, .ghosts = 1, .boundaries = neumann(), .interpolator = interpolator(3, FromAfar{offset})};
    };
    AmrField<double> plain(hierarchy, {.name = "plain", .ghosts = 1, .boundaries = neumann()});
    AmrField<double> first(hierarchy, spec("first", 0));
    AmrField<double> second(hierarchy, spec("second", 100));
    hierarchy.build([&](const Level& level) {
        for (AmrField<double>* field : {&plain, &first, &second})
            set_values((*field)[level], [](const Stored& at) { return at.point.x; });
    });
    const auto middle =
        tagger([](const Level& level, Index cell) { return cell == Index(12 << level, 12 << level, 0); });
    hierarchy.regrid(0, middle);
    for (const auto& [field, offset] : {std::pair{&plain, 0}, {&first, 0}, {&second, 100}}) {
        field->fill_ghosts(1);
        expect_ghosts((*field)[1], [shift = offset](Index cell) { return shift + cell.x / 2.0 - 0.25; });
    }
    hierarchy.regrid(0, middle);
    EXPECT_EQ(hierarchy.level_count(), 3);
    first.fill_ghosts(2);
    expect_ghosts(first[2], [](Index cell) { return cell.x / 4.0 - 0.375; });
}

TEST(Interpolation, RefusesARuleForAnotherType) {
    Hierarchy hierarchy(runtime(), Geometry({.cells = {20}}), refined_middle(2));
    AmrField<float> u(
        hierarchy, {.name = "u", .ghosts = 1, .boundaries = neumann(), .interpolator = interpolator(3, FromAfar{0})});
    hierarchy.build({});
    EXPECT_THAT(refusal([&] { u.fill_ghosts(1); }), mentions("'u'", "interpolator<float>"));
    EXPECT_THAT(refusal([] { interpolator(-1, FromAfar{0}); }), mentions("reach of -1"));
}

}  // namespace
}  // namespace ashlar::test
