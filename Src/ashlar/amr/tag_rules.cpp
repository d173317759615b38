#include "ashlar/amr/tag_rules.hpp"

#include "ashlar/amr/tag_where.hpp"
#include "ashlar/base/numerics/magnitude.hpp"
#include "ashlar/base/support/fail.hpp"

namespace ashlar {
namespace {

template <class T>
struct PassesValue {
    double sign;
    double threshold;
    int component;

    ASHLAR_INLINE bool operator()(int i, int j, int k, View<const T> u) const {
        return sign * u(i, j, k, component) > sign * threshold;
    }
};

template <class T>
struct PassesDifference {
    bool by_curvature;
    double threshold;
    int dimensions;
    int component;

    ASHLAR_INLINE bool operator()(int i, int j, int k, View<const T> u) const {
        const Index cell(i, j, k);
        const double centre = u(cell, component);
        double steepest = 0;
        double bends = 0;
        double slopes = 0;
        for (int axis = 0; axis < dimensions; ++axis) {
            // A neighbour that is NaN is not known, so the line through the other one stands in for it.
            const double low = u(cell - Index::unit(axis), component);
            const double high = u(cell + Index::unit(axis), component);
            const double before =
                choose(detail::is_finite(low), low, choose(detail::is_finite(high), 2 * centre - high, centre));
            const double after = choose(detail::is_finite(high), high, 2 * centre - before);
            const double ripple = 0.01 * (std::abs(before) + 2 * std::abs(centre) + std::abs(after));
            steepest = greater(steepest, greater(std::abs(after - centre), std::abs(centre - before)));
            bends += square((after - centre) - (centre - before));
            slopes += square(std::abs(after - centre) + std::abs(centre - before) + ripple);
        }
        return by_curvature ? bends > square(threshold) * slopes : steepest > threshold;
    }
};

}  // namespace

template <FieldValue T>
void detail::amr::mark_by(Field<int>& marks, const Field<T>& field, TagBy rule, double threshold, int component) {
    field.require_component(component);
    if (field.centring() != Centring::cell())
        detail::fail("field '{}' is not on cells, so the ready rules cannot tag by it; use tag_where", field.name());
    if (rule == TagBy::above || rule == TagBy::below)
        for_each_cell("tag by value", updates(marks), reads(field),
                      TagWhere<PassesValue<T>>{{rule == TagBy::above ? 1.0 : -1.0, threshold, component}});
    else
        for_each_cell("tag by differences", updates(marks), reads(field, Reach{1}),
                      TagWhere<PassesDifference<T>>{
                          {rule == TagBy::curvature, threshold, field.geometry().dimensions(), component}});
}

#define ASHLAR_INSTANTIATE(T) template void detail::mark_by(Field<int>&, const Field<T>&, TagBy, double, int);
ASHLAR_FOR_EACH_FIELD_VALUE(ASHLAR_INSTANTIATE)
#undef ASHLAR_INSTANTIATE

}  // namespace ashlar
