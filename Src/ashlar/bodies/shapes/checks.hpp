#pragma once

// Each returns what it is given, or throws in terms of `what` that is.

#include "ashlar/base/support/fail.hpp"
#include "ashlar/geometry/axes/vectors.hpp"

namespace ashlar::detail::inline bodies {

inline Point finite_point(Point point, const char* what) {
    if (!std::isfinite(point.x) || !std::isfinite(point.y) || !std::isfinite(point.z))
        fail("{} is ({}, {}, {}); it must be finite", what, point.x, point.y, point.z);
    return point;
}

inline double positive_size(double size, const char* what) {
    if (!std::isfinite(size) || size <= 0) fail("{} is {}; it must be finite and positive", what, size);
    return size;
}

/// With unit length.
inline Point unit_direction(Point direction, const char* what) {
    if (length_of(finite_point(direction, what)) == 0) fail("{} is zero; give a direction", what);
    return direction_of(direction);
}

}  // namespace ashlar::detail::inline bodies
