#pragma once

#include "ashlar/geometry/geometry.hpp"
#include "ashlar/mesh/view.hpp"

namespace ashlar::detail::inline amr {

template <class Kernel>
struct WhereUncovered {
    Kernel kernel;
    Geometry geometry;

    template <class... Found>
    ASHLAR_INLINE double operator()(int i, int j, int k, View<const int> is_open, Found... views) const {
        return choose(is_open(i, j, k) != 0, double(kernel(i, j, k, geometry.position(i, j, k), views...)), 0.0);
    }
};

}  // namespace ashlar::detail::inline amr
