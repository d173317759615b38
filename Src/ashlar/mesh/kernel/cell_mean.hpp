#pragma once

#include "ashlar/mesh/view.hpp"

namespace ashlar::detail::inline mesh {

/// The mean of the faces, edges or nodes of a cell. `nodal` is that of the field's centring.
template <class T>
ASHLAR_INLINE double cell_mean(const View<const T>& u, Index cell, Index nodal, int component = 0) {
    double total = 0;
    for (int z = 0; z <= nodal.z; ++z)
        for (int y = 0; y <= nodal.y; ++y)
            for (int x = 0; x <= nodal.x; ++x) total += u(cell + Index(x, y, z), component);
    return total / double((nodal + 1).product());
}

}  // namespace ashlar::detail::inline mesh
