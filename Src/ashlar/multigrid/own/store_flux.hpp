#pragma once

#include "ashlar/amr/operators/flux_kernels.hpp"

namespace ashlar::detail::inline multigrid {

/// Makes a flux kernel into one that writes the faces across an axis.
template <class Flux, bool ByComponent>
struct StoreFlux {
    Flux flux;
    int axis;

    template <class... Found>
    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> faces, Found... views) const {
        if constexpr (ByComponent) {
            for (int n = 0; n < faces.components; ++n) faces(i, j, k, n) = flux(i, j, k, axis, n, views...);
        } else {
            const auto values = as_components(flux(i, j, k, axis, views...));
            for (int n = 0; n < int(values.size()); ++n) faces(i, j, k, n) = values[n];
        }
    }
};

}  // namespace ashlar::detail::inline multigrid
