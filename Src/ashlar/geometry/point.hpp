#pragma once

#include "ashlar/base/portable.hpp"

namespace ashlar {

/// One real number per axis.
struct Point {
    double x = 0;
    double y = 0;
    double z = 0;

    ASHLAR_INLINE constexpr double operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
    ASHLAR_INLINE friend constexpr Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    ASHLAR_INLINE friend constexpr Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    ASHLAR_INLINE friend constexpr Point operator*(double s, Point a) { return {s * a.x, s * a.y, s * a.z}; }
    friend constexpr bool operator==(const Point&, const Point&) = default;
};

}  // namespace ashlar
