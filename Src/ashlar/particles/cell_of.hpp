#pragma once

#include "ashlar/particles/deposit/cloud.hpp"

namespace ashlar {

/// The cell that holds a position in or near the domain. For an angle or a graded axis, see `Metric::cell_of`.
ASHLAR_INLINE Index cell_of(const Geometry& geometry, Point position) {
    return {detail::locate(geometry, 0, position.x), detail::locate(geometry, 1, position.y),
            detail::locate(geometry, 2, position.z)};
}

}  // namespace ashlar
