// Ghost fills, synchronising and copies between layouts, against models that look up one point at a time.

#include "ashlar/mesh/ghosts.hpp"

#include <cfenv>
#include <limits>
#include <optional>

#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/boundary_function.hpp"
#include "support/fields.hpp"

namespace ashlar::test {
namespace {

constexpr double unfilled = -7;

double own_value(const Stored& at) { return label_of(at.point, at.component) + (1 << 17) * at.box; }

double own_value_without_ghosts(const Stored& at) { return at.is_ghost ? unfilled : own_value(at); }

// What `own_value` gave the point in the box of the first cell that touches it.
std::optional<double> owners_value(const FieldBase& field, const Stored& at) {
    const std::vector<Box>& boxes = field.layout().boxes();
    std::optional<double> value;
    for_each_point({0, field.centring().nodal}, [&](Index offset) {
        const Index cell = wrapped(field.geometry(), at.point - offset);
        for (int box = 0; box < std::ssize(boxes) && !value; ++box)
            if (boxes[box].contains(cell)) value = own_value({cell + offset, at.component, box, false});
    });
    return value;
}

FieldSpec random_spec(Dice& dice) {
    return {.name = "u",
            .components = dice.roll(1, 3),
            .centring = {random_index(dice, 0, 1)},
            .ghosts = random_index(dice, 0, 4),
            .boundaries = Boundary::untouched()};
}

template <class T>
void check_transfers(int seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const Geometry geometry = random_geometry(dice, 7);
    const Layout layout = dice.one_in(3) ? random_full_layout(dice, geometry) : random_partial_layout(dice, geometry);
    FieldSpec spec = random_spec(dice);
    Field<T> u(layout, spec);
    const ValueRule from_owner = [&](const Stored& at) { return owners_value(u, at).value_or(unfilled); };
    const ValueRule valid_from_owner = [&](const Stored& at) { return at.is_ghost ? unfilled : from_owner(at); };

    set_values(u, own_value_without_ghosts);
    fill_ghosts(u);
    EXPECT_TRUE(holds(u, from_owner)) << "after fill_ghosts";

    set_values(u, own_value_without_ghosts);
    spec.ghosts = random_index(dice, 0, 2);
    Field<T> other(random_partial_layout(dice, geometry), spec);
    fill(other, T(unfilled));
    copy(u, other);
    EXPECT_TRUE(holds(other, valid_from_owner)) << "after copy";

    unify_shared_points(u);
    EXPECT_TRUE(holds(u, valid_from_owner)) << "after unify_shared_points";
}

TEST(Transfers, TakeEachPointFromItsOwnerAndLeaveTheRestAlone) {
    for (int seed = 0; seed < 60; seed += 3) {
        check_transfers<double>(seed);
        check_transfers<float>(seed + 1);
        check_transfers<int>(seed + 2);
    }
}

TEST(Transfers, MakeAllCopiesOfANodeAgree) {
    for (const bool periodic : {false, true}) {
        const Geometry geometry({.cells = {16, 16, 16}, .periodic = {periodic, periodic, periodic}});
        for (const int max_box : {16, 8, 4}) {
            Field<> u(Layout(runtime(), geometry, max_box), {.name = "u", .centring = Centring::node()});
            set_values(u, own_value);
            unify_shared_points(u);
            EXPECT_TRUE(holds(u, [&](const Stored& at) { return owners_value(u, at).value_or(unfilled); }));
        }
    }
}

TEST(Transfers, NeverReuseThePlanOfALayoutThatIsGone) {
    const Geometry geometry({.cells = {12, 12}});
    const ValueRule labels = [](const Stored& at) { return label_of(at.point); };
    Field<> target(Layout(runtime(), geometry, 5), {.name = "target"});
    for (const int max_box : {2, 3, 12, 4}) {
        Field<> source(Layout(runtime(), geometry, max_box), {.name = "source"});
        set_values(source, labels);
        fill(target, 0);
        copy(source, target);
        EXPECT_TRUE(holds(target, labels));
    }
}

TEST(Transfers, RefuseFieldsThatDoNotMatchOrHaveNoValues) {
    const Layout layout(runtime(), Geometry({.cells = {8}}));
    const Field<> u(layout, {.name = "u"});
    Field<> faces(layout, {.name = "faces", .centring = Centring::face(0)});
    Field<> pair(layout, {.name = "pair", .components = 2});
    Field<> longer(Layout(runtime(), Geometry({.cells = {9}})), {.name = "longer"});
    for (Field<>* to : {&faces, &pair, &longer})
        EXPECT_THAT(refusal([&] { copy(u, *to); }), mentions("'u' cannot be copied", to->name()));

    Field<> blank(layout, {.name = "blank"}, Unwritten{});
    EXPECT_THAT(refusal([&] { copy(blank, pair); }), mentions("copy", "'blank'", "no values"));
    EXPECT_THAT(refusal([&] { fill_ghosts(blank); }), mentions("fill_ghosts", "'blank'", "no values"));
    EXPECT_THAT(refusal([&] { unify_shared_points(blank); }), mentions("unify_shared_points", "'blank'", "no values"));
}

// Signalling, so that any arithmetic on an unfilled ghost traps.
double label_or_nan(const Stored& at) {
    return at.is_ghost ? std::numeric_limits<double>::signaling_NaN() : label_of(at.point);
}

TEST(Ghosts, WrapAroundANarrowPeriodicDomainAsOftenAsNeeded) {
    const Geometry geometry({.cells = {8, 1, 2}, .periodic = {true, true, true}});
    for (const int max_box : {8, 1}) {
        const Layout layout(runtime(), geometry, max_box);
        for (const Centring centring :
             {Centring::cell(), Centring::face(0), Centring::face(1), Centring::face(2), Centring::node()}) {
            Field<> u(layout, {.name = "u", .centring = centring, .ghosts = 4});
            set_values(u, label_or_nan);
            fill_ghosts(u);
            EXPECT_TRUE(holds(u, [&](const Stored& at) { return label_of(wrapped(geometry, at.point)); }));
        }
    }
}

TEST(Ghosts, WrapAndMirrorInACornerWithoutTouchingAnUnfilledValue) {
    constexpr int traps = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;
    const Geometry geometry({.cells = {16, 16}, .periodic = {true, false}});
    for (const int max_box : {16, 2}) {
        Field<> u(Layout(runtime(), geometry, max_box), {.name = "u", .ghosts = 3, .boundaries = neumann()});
        set_values(u, label_or_nan);
        std::feclearexcept(FE_ALL_EXCEPT);
        feenableexcept(traps);
        fill_ghosts(u);
        fedisableexcept(traps);
        EXPECT_TRUE(holds(u, [](const Stored& at) {
            const int j = at.point.y;
            return label_of({(at.point.x + 16) % 16, j < 0 ? -1 - j : j > 15 ? 31 - j : j, 0});
        }));
    }
}

constexpr double fill_time = 3;

// Uses all that a boundary function is told.
struct Inflow {
    ASHLAR_INLINE static double forcing(int i, int j, int k, const Ghost& ghost) {
        const Point at = ghost.position;
        return i + 2 * j + 3 * k + 8 * at.x + 16 * at.y + 32 * at.z + 100 * ghost.time + 1000 * ghost.component +
               2000 * ghost.side.axis + (ghost.side.is_high ? 10000 : 0);
    }

    ASHLAR_INLINE double operator()(int i, int j, int k, Ghost ghost, View<const double> u) const {
        return forcing(i, j, k, ghost) + (u(ghost.mirror) + u(ghost.mirror, ghost.component)) / 2;
    }
};

// One component on the whole domain, with its ghosts filled a layer at a time from the walls outwards.
class WallModel {
public:
    WallModel(const FieldBase& field, int component)
        : field_(field),
          component_(component),
          inside_(field.centring().points(field.geometry().domain())),
          all_(inside_.grown(field.ghosts())),
          values_(all_.size(), unfilled) {
        const Index periodic = field.geometry().periodic();
        Box known = inside_.grown(field.ghosts() * periodic);
        for_each_point(known, [&](Index point) { at(point) = label_of(wrapped(field.geometry(), point), component); });
        for (int axis = 0; axis < 3; ++axis) {
            for (int layer = 1; layer <= field.ghosts()[axis] && periodic[axis] == 0; ++layer) {
                fill_layer(known, Side::low(axis), layer);
                fill_layer(known, Side::high(axis), layer);
            }
            known = known.with(axis, all_.lo[axis], all_.hi[axis]);
        }
    }

    double& at(Index point) { return values_[all_.ordinal(point)]; }

private:
    void fill_layer(const Box& known, Side side, int layer) {
        const int index = side.is_high ? inside_.hi[side.axis] + layer : inside_.lo[side.axis] - layer;
        for_each_point(known.with(side.axis, index, index),
                       [&](Index point) { at(point) = ghost_value(point, side, layer); });
    }

    double ghost_value(Index point, Side side, int layer) {
        const Index nodal = field_.centring().nodal;
        const Index inwards = (side.is_high ? -1 : 1) * Index::unit(side.axis);
        const Index edge = point + layer * inwards;
        const Index mirror = edge + (layer - 1 + nodal[side.axis]) * inwards;
        const Boundary& boundary = field_.spec().boundaries.at(side, component_);
        switch (boundary.kind) {
            case Boundary::Kind::condition:
                return boundary.condition.a == 0 ? at(mirror) : 2 * boundary.condition.value - at(mirror);
            case Boundary::Kind::constant: return at(edge);
            case Boundary::Kind::fixed: return boundary.condition.value;
            case Boundary::Kind::linear:
                if (inside_.extent()[side.axis] == 1) return at(edge);
                return 2 * at(point + inwards) - at(point + 2 * inwards);
            case Boundary::Kind::function: {
                const Point position{point.x + 0.5 * (1 - nodal.x), point.y + 0.5 * (1 - nodal.y),
                                     point.z + 0.5 * (1 - nodal.z)};
                const int along = std::clamp(mirror[side.axis], inside_.lo[side.axis], inside_.hi[side.axis]);
                const Ghost ghost{side, component_, fill_time, position, mirror.with(side.axis, along)};
                return Inflow::forcing(point.x, point.y, point.z, ghost) + at(ghost.mirror);
            }
            default: return at(point);
        }
    }

    const FieldBase& field_;
    int component_;
    Box inside_;
    Box all_;
    std::vector<double> values_;
};

template <class T>
void check_walls(int seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const Geometry geometry = random_geometry(dice, 6);
    FieldSpec spec = random_spec(dice);
    std::vector<Boundary> kinds{neumann(),
                                dirichlet(),
                                dirichlet(5),
                                Boundary::fixed(11),
                                Boundary::extrapolated(),
                                Boundary::extrapolated_linearly(),
                                Boundary::untouched()};
    if constexpr (std::is_same_v<T, double>) kinds.push_back(boundary_function(Inflow{}));
    for (int axis = 0; axis < 3; ++axis)
        for (const Side side : {Side::low(axis), Side::high(axis)})
            for (int component = 0; component < spec.components; ++component)
                spec.boundaries.on(side, component, kinds[dice.roll(0, int(kinds.size()) - 1)]);

    Field<T> u(random_full_layout(dice, geometry), spec);
    set_values(u, [](const Stored& at) { return at.is_ghost ? unfilled : label_of(at.point, at.component); });
    fill_ghosts(u, fill_time);

    std::vector<WallModel> models;
    models.reserve(spec.components);
    for (int component = 0; component < spec.components; ++component) models.emplace_back(u, component);
    EXPECT_TRUE(holds(u, [&](const Stored& at) { return models[at.component].at(at.point); }));
}

TEST(Walls, MatchALayerByLayerFillForAnyMixOfBoundaries) {
    for (int seed = 0; seed < 100; ++seed) check_walls<double>(seed);
    for (int seed = 100; seed < 110; ++seed) check_walls<float>(seed);
    for (int seed = 110; seed < 120; ++seed) check_walls<int>(seed);
}

TEST(Walls, GiveTheValuesWorkedByHand) {
    struct Example {
        Boundary boundary;
        Centring centring;
        std::vector<double> values;  // from index -2
    };
    const Layout layout(runtime(), Geometry({.cells = {3}}), 1);
    for (const Example& example : {
             Example{neumann(), Centring::cell(), {2, 1, 1, 2, 4, 4, 2}},
             Example{neumann(), Centring::node(), {4, 2, 1, 2, 4, 8, 4, 2}},
             Example{dirichlet(10), Centring::cell(), {18, 19, 1, 2, 4, 16, 18}},
             Example{dirichlet(), Centring::node(), {-4, -2, 1, 2, 4, 8, -4, -2}},
             Example{Boundary::extrapolated(), Centring::cell(), {1, 1, 1, 2, 4, 4, 4}},
             Example{Boundary::extrapolated_linearly(), Centring::cell(), {-1, 0, 1, 2, 4, 6, 8}},
             Example{Boundary::fixed(9), Centring::node(), {9, 9, 1, 2, 4, 8, 9, 9}},
         }) {
        Field<> u(layout, {.name = "u", .centring = example.centring, .ghosts = 2, .boundaries = example.boundary});
        set_values(u, [](const Stored& at) { return at.is_ghost ? unfilled : 1 << at.point.x; });
        fill_ghosts(u);
        EXPECT_TRUE(holds(u, [&](const Stored& at) { return example.values[at.point.x + 2]; }));
    }
}

ASHLAR_INLINE double ramp(Point p) { return 3 + 2 * p.x - 5 * p.y; }

// What the ramp meets on each wall, with weights that vary along it.
struct RampCondition {
    ASHLAR_INLINE WallCondition operator()(Wall wall) const {
        const double outward_gradient = (wall.side.axis == 0 ? 2 : -5) * (wall.side.is_high ? 1 : -1);
        const double weight = wall.time + square(wall.position.x + wall.position.y);
        return robin(weight, 0.5, weight * ramp(wall.position) + 0.5 * outward_gradient);
    }
};

TEST(Walls, ConditionsContinueARampThatMeetsThem) {
    const Layout layout(runtime(), Geometry({.cells = {6, 5}, .hi = {3, 1}}), 3);
    const Boundaries walls = Boundaries(wall_condition(RampCondition{})).on(Side::high(1), neumann(-5));
    for (const Centring centring : {Centring::cell(), Centring::node()}) {
        Field<> u(layout, {.name = "u", .centring = centring, .ghosts = 2, .boundaries = walls});
        const auto exact = [&](Index point) { return ramp(layout.geometry().position(point.x, point.y, 0, centring)); };
        set_values(u, [&](const Stored& at) { return at.is_ghost ? unfilled : exact(at.point); });
        fill_ghosts(u, 1);
        for (int box = 0; box < layout.local_count(); ++box) {
            const HostBox<double> found = u.to_host(box);
            for_each_stored(u, box, [&](const Stored& at) { EXPECT_NEAR(found(at.point), exact(at.point), 1e-13); });
        }
    }
}

TEST(Walls, FollowTheLatestChoiceOfBoundary) {
    const Boundaries boundaries = Boundaries(Boundary::fixed(1))
                                      .on(Side::low(0), 0, Boundary::fixed(2))
                                      .on(Side::low(0), Boundary::fixed(3))
                                      .on(Side::low(0), 1, Boundary::fixed(4));
    EXPECT_EQ(boundaries.at(Side::low(0), 0).condition.value, 3);
    EXPECT_EQ(boundaries.at(Side::low(0), 1).condition.value, 4);
    EXPECT_EQ(boundaries.at(Side::high(0), 1).condition.value, 1);
    EXPECT_EQ(boundaries.at(Side::low(1), 1).condition.value, 1);
}

TEST(Walls, RefuseASideWithNoBoundary) {
    const Layout layout(runtime(), Geometry({.cells = {4, 4}, .periodic = {true, false}}));
    const Boundaries boundaries = Boundaries().on(Side::low(1), neumann()).on(Side::high(1), 0, dirichlet());
    Field<> u(layout, {.name = "u", .components = 2, .ghosts = 1, .boundaries = boundaries});
    EXPECT_THAT(refusal([&] { fill_ghosts(u); }), mentions("'u'", "high y", "component 1"));
}

TEST(Walls, RefuseAFunctionForAnotherTypeOfValue) {
    const Layout layout(runtime(), Geometry({.cells = {4}}));
    Field<float> u(layout, {.name = "u", .ghosts = 1, .boundaries = boundary_function(Inflow{})});
    EXPECT_THAT(refusal([&] { fill_ghosts(u); }), mentions("'u'", "another type"));
}

}  // namespace
}  // namespace ashlar::test
