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
    ASHLAR_INLINE double operator()(int i, int j, int k, View<const int> is_open, Found... views) const {
        const double term = double(kernel(i, j, k, metric.position(i, j, k), views...));
        return choose(is_open(i, j, k) != 0, AnyMetric::is_uniform ? term : term * metric.volume({i, j, k}), 0.0);
    }
};

}  // namespace ashlar::detail::inline amr
