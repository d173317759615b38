#pragma once

#include "ashlar/geometry/geometry.hpp"
#include "ashlar/mesh/metric.hpp"
#include "ashlar/mesh/view.hpp"

namespace ashlar::detail::inline amr {

/// The terms of an integral. Those of a uniform mesh lack their volume, which is the same for all.
template <class Kernel, class AnyMetric>
struct WhereUncovered {
    Kernel kernel;
    AnyMetric metric;

    template <class... Found>
    ASHLAR_INLINE double operator()(int i, int j, int k, View<const double> open, Found... views) const {
        Point centre = metric.position(i, j, k);
        if (open.components > 1) centre = centre + Point{open(i, j, k, 1), open(i, j, k, 2), open(i, j, k, 3)};
        const double term = double(kernel(i, j, k, centre, views...));
        const double share = open(i, j, k);
        return share * choose(share != 0, AnyMetric::is_uniform ? term : term * metric.volume({i, j, k}), 0.0);
    }
};

}  // namespace ashlar::detail::inline amr
