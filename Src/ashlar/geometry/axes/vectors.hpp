#pragma once

#include "ashlar/base/index.hpp"
#include "ashlar/geometry/point.hpp"

namespace ashlar::detail::inline geometry {

ASHLAR_INLINE double inner(Point a, Point b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
ASHLAR_INLINE Point cross(Point a, Point b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
ASHLAR_INLINE double length_of(Point a) { return std::sqrt(inner(a, a)); }
/// Zero stays zero.
ASHLAR_INLINE Point direction_of(Point a) { return (1 / greater(length_of(a), 1e-150)) * a; }

// These go axis by axis.
ASHLAR_INLINE Point times(Point a, Point b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
ASHLAR_INLINE Point magnitudes(Point a) { return {std::abs(a.x), std::abs(a.y), std::abs(a.z)}; }
ASHLAR_INLINE Point lowest(Point a, Point b) { return {lesser(a.x, b.x), lesser(a.y, b.y), lesser(a.z, b.z)}; }
ASHLAR_INLINE Point highest(Point a, Point b) { return {greater(a.x, b.x), greater(a.y, b.y), greater(a.z, b.z)}; }
ASHLAR_INLINE Point as_point(Index a) { return {double(a.x), double(a.y), double(a.z)}; }

/// The corner of a cube that has bit 0 of `number` for x, bit 1 for y, and bit 2 for z.
ASHLAR_INLINE Index corner_of(int number) { return {number & 1, number >> 1 & 1, number >> 2}; }

}  // namespace ashlar::detail::inline geometry
