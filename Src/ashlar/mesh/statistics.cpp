#include "ashlar/mesh/statistics.hpp"

#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/numbering.hpp"
#include "ashlar/mesh/kernel/selection.hpp"

namespace ashlar {

namespace {

using By = detail::Binning::By;

detail::BinTotals totals_of(const char* label, const FieldBase& field, int component, const detail::Binning& binning) {
    detail::BinTotals totals;
    totals.add(label, {&field, component, nullptr, binning.by != By::value}, binning, 1);
    return totals;
}

Extreme locate(const FieldBase& field, int component, int sign) {
    if (const std::optional<Extreme> found = detail::locate_extreme({&field, component}, sign)) return *found;
    detail::fail("field '{}' has no boxes, and so no extreme", field.name());
}

}  // namespace

template <FieldValue T>
std::vector<double> histogram(const Field<T>& field, const Intervals& values, int component) {
    return totals_of("histogram", field, component, {By::value, values}).weights;
}

template <FieldValue T>
std::vector<double> plane_means(const Field<T>& field, int axis, int component) {
    const Geometry& geometry = field.geometry();
    if (axis < 0 || axis >= geometry.dimensions())
        detail::fail("field '{}' has no planes across axis {}; its axes are {} to {}", field.name(),
                     detail::numbered(axis), detail::numbered(0), detail::numbered(geometry.dimensions() - 1));
    // Along a periodic axis, the last plane of faces or nodes is the first again.
    const Box points = Centring{field.centring().nodal * (1 - geometry.periodic())}.points(geometry.domain());
    const Intervals planes{double(points.lo[axis]), points.hi[axis] + 1.0, points.extent()[axis]};
    return totals_of("plane means", field, component, {By::plane, planes, axis}).means();
}

template <FieldValue T>
std::vector<double> radial_means(const Field<T>& field, Point centre, const Intervals& radii, int component) {
    return totals_of("radial means", field, component, {By::radius, radii, 0, centre}).means();
}

template <FieldValue T>
Extreme locate_maximum(const Field<T>& field, int component) {
    return locate(field, component, 1);
}

template <FieldValue T>
Extreme locate_minimum(const Field<T>& field, int component) {
    return locate(field, component, -1);
}

#define ASHLAR_INSTANTIATE(T)                                                                 \
    template std::vector<double> histogram(const Field<T>&, const Intervals&, int);           \
    template std::vector<double> radial_means(const Field<T>&, Point, const Intervals&, int); \
    template Extreme locate_maximum(const Field<T>&, int);                                    \
    template Extreme locate_minimum(const Field<T>&, int);                                    \
    template std::vector<double> plane_means(const Field<T>&, int, int);
ASHLAR_FOR_EACH_FIELD_VALUE(ASHLAR_INSTANTIATE)
#undef ASHLAR_INSTANTIATE

}  // namespace ashlar
