#include "ashlar/mesh/metric_fields.hpp"

#include "ashlar/base/support/fail.hpp"
#include "ashlar/mesh/for_each.hpp"

namespace ashlar {
namespace {

struct StoreMetric {
    Metric metric;
    MetricQuantity quantity;
    Centring centring;

    ASHLAR_INLINE double value(Index point, int n) const {
        const int axis = centring.nodal.y + 2 * centring.nodal.z;
        switch (quantity) {
            case MetricQuantity::position: return metric.coordinate(n, point[n], centring);
            case MetricQuantity::cartesian_position: return metric.cartesian_position(point.x, point.y, point.z)[n];
            case MetricQuantity::inverse_widths: return metric.inverse_widths(point)[n];
            case MetricQuantity::scale_factor: return metric.scale_factor(n, point, centring);
            case MetricQuantity::volume: return metric.volume(point);
            case MetricQuantity::area: return metric.area(axis, point);
            case MetricQuantity::inverse_distance: return metric.inverse_distance(axis, point);
            default: return metric.flux_difference(n, point, 1, 1);
        }
    }

    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> to) const {
        for (int n = 0; n < to.components; ++n) to(i, j, k, n) = value({i, j, k}, n);
    }
};

}  // namespace

void store_metric(MetricQuantity quantity, Field<double>& field) {
    using Quantity = MetricQuantity;
    const bool is_on_faces = quantity == Quantity::area || quantity == Quantity::inverse_distance;
    const bool is_anywhere = quantity == Quantity::position || quantity == Quantity::scale_factor;
    const int most = is_on_faces || quantity == Quantity::volume ? 1 : 3;
    if (!is_anywhere && field.centring().nodal_axes() != int{is_on_faces})
        detail::fail("field '{}' cannot hold that part of the metric, which lies on {}; give it that centring",
                     field.name(), is_on_faces ? "faces" : "cells");
    if (field.components() > most || field.ghosts().largest() > Metric::most_ghosts)
        detail::fail("field '{}' cannot hold that part of the metric: it may have at most {} components and {} ghosts",
                     field.name(), most, Metric::most_ghosts);
    for_each_cell("store metric", with_ghosts(field), writes(field),
                  StoreMetric{field.layout().metric(), quantity, field.centring()});
}

}  // namespace ashlar
