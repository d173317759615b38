#include "ashlar/amr/probe.hpp"

#include <algorithm>
#include <limits>

#include "ashlar/amr/operators/cut_probe.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/mesh/exchange/copy_plan.hpp"

namespace ashlar {
namespace {

/// The points of a level around a place, and how far it is from the first of them.
struct Surroundings {
    Box points;
    std::array<double, 3> shares{};
};

// From the field's first point, in which a part is the share of the way from one to the next.
double points_up_to(double x, int axis, const FieldBase& field) {
    const Geometry& geometry = field.geometry();
    const int first = geometry.domain().lo[axis];
    const auto at = [&](int n) { return geometry.host_coordinate(axis, first + n, field.centring()); };
    if (!geometry.is_graded(axis)) return (x - at(0)) * geometry.flattened().inverse_spacing()[axis];
    int below = int(geometry.cells_up_to(axis, x));
    if (at(below) > x) --below;
    if (geometry.has_walls(axis))
        below = std::max(0, std::min(below, field.centring().points(geometry.domain()).extent()[axis] - 2));
    return below + (x - at(below)) / (at(below + 1) - at(below));
}

// Beside a wall there is no point beyond, so the last two are extrapolated.
Surroundings surroundings_of(Point place, const FieldBase& field) {
    const Geometry& geometry = field.geometry();
    const Box inside = field.centring().points(geometry.domain());
    Surroundings around{{0, 0}};
    for (int axis = 0; axis < geometry.dimensions(); ++axis) {
        const double x = points_up_to(place[axis], axis, field);
        const int last = inside.extent()[axis] - 1;
        const bool is_walled = geometry.has_walls(axis);
        const int below = is_walled ? std::clamp(int(std::floor(x)), 0, std::max(last - 1, 0)) : int(std::floor(x));
        const int width = is_walled && last == 0 ? 0 : 1;
        around.points = around.points.with(axis, inside.lo[axis] + below, inside.lo[axis] + below + width);
        around.shares[axis] = width * (x - below);
    }
    return around;
}

// `field[level]` is a Field<T>.
template <class T, class Levels>
double probe_levels(const Levels& field, int level_count, Point place, int component) {
    field[0].require_component(component);
    const Geometry& domain = field[0].geometry();
    for (int axis = 0; axis < domain.dimensions(); ++axis)
        if (!(place[axis] >= domain.lo()[axis] && place[axis] <= domain.hi()[axis]))
            detail::fail("field '{}' cannot be probed at {} = {}, where the domain runs from {} to {}", field[0].name(),
                         "xyz"[axis], place[axis], domain.lo()[axis], domain.hi()[axis]);

    // Every rank fetches the points, from the finest level that has them all.
    for (int level = level_count - 1; level >= 0; --level) {
        const Field<T>& values = field[level];
        Surroundings around = surroundings_of(place, values);
        using Kind = detail::CutProbe::Kind;
        const auto cut = values.layout().has_body() ? detail::CutProbe::at(values.layout(), place) : detail::CutProbe{};
        if (values.layout().has_body() && cut.kind == Kind::not_on_level) continue;
        if (cut.kind == Kind::in_body) return std::numeric_limits<double>::quiet_NaN();
        const bool is_fitted = cut.kind == Kind::beside_wall && values.centring() == Centring::cell();
        if (is_fitted)
            around.points = Box{cut.cell, cut.cell}.grown(domain.active()) &
                            values.geometry().domain().grown(domain.periodic() * domain.active());
        detail::Sources sources;
        sources.find(values.layout(), values.centring(), {around.points, 0});
        if (!sources.uncovered.empty()) continue;

        values.require_values("probe");
        const detail::Storage storage(values.runtime(), {&around.points, 1}, domain.active());
        const detail::Buffer<T> buffer(values.runtime(), storage, values.components(), "probe");
        detail::CopyPlan(values.layout(), sources.transfers).run<T>("probe", {values.views(0)}, buffer.views);
        const std::vector<T> found = buffer.array.to_host();
        double total = 0;
        for_each_point(around.points, [&](Index point) {
            double weight = 1;
            for (int axis = 0; axis < 3; ++axis)
                weight *= point[axis] == around.points.lo[axis] ? 1 - around.shares[axis] : around.shares[axis];
            if (is_fitted) weight = cut.weights[Box{-1, 1}.ordinal(point - cut.cell)];
            if (weight != 0 || !is_fitted)
                total += weight * found[component * around.points.size() + around.points.ordinal(point)];
        });
        return total;
    }
    detail::fail("field '{}' cannot be probed, because its coarsest level does not cover the domain", field[0].name());
}

}  // namespace

template <FieldValue T>
double probe(const AmrField<T>& field, Point place, int component) {
    return probe_levels<T>(field, field.hierarchy().level_count(), place, component);
}

double probe(const std::vector<Field<double>>& levels, Point place, int component) {
    if (levels.empty()) detail::fail("an empty vector of fields cannot be probed");
    return probe_levels<double>(levels, int(levels.size()), place, component);
}

#define ASHLAR_INSTANTIATE(T) template double probe(const AmrField<T>&, Point, int);
ASHLAR_FOR_EACH_FIELD_VALUE(ASHLAR_INSTANTIATE)
#undef ASHLAR_INSTANTIATE

}  // namespace ashlar
