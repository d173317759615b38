#pragma once

#include <cstdint>
#include <string>

#include "ashlar/base/math.hpp"

namespace ashlar {

/// One integer per axis: a point, an offset, a width or a ratio. Arithmetic is axis by axis.
struct Index {
    int x = 0;
    int y = 0;
    int z = 0;

    constexpr Index() = default;
    /// The same on every axis, so that `ghosts = 2` and `box.grown(1)` read as they should.
    ASHLAR_INLINE constexpr Index(int all) : x(all), y(all), z(all) {}
    ASHLAR_INLINE constexpr Index(int i, int j, int k) : x(i), y(j), z(k) {}

    /// One step along `axis`.
    ASHLAR_INLINE static constexpr Index unit(int axis) { return {axis == 0, axis == 1, axis == 2}; }

    // Selects rather than indexes an array, which would move a GPU thread's Index out of its registers.
    ASHLAR_INLINE constexpr int operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }

    /// A copy with `value` on `axis`.
    ASHLAR_INLINE constexpr Index with(int axis, int value) const {
        return {axis == 0 ? value : x, axis == 1 ? value : y, axis == 2 ? value : z};
    }

    ASHLAR_INLINE constexpr std::int64_t product() const { return std::int64_t{x} * y * z; }
    ASHLAR_INLINE constexpr int largest() const { return greater(x, greater(y, z)); }
    ASHLAR_INLINE constexpr int smallest() const { return lesser(x, lesser(y, z)); }

    ASHLAR_INLINE friend constexpr bool operator==(Index a, Index b) { return a.x == b.x && a.y == b.y && a.z == b.z; }
    ASHLAR_INLINE friend constexpr Index operator+(Index a, Index b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    ASHLAR_INLINE friend constexpr Index operator-(Index a, Index b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    ASHLAR_INLINE friend constexpr Index operator*(Index a, Index b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
    ASHLAR_INLINE friend constexpr Index operator-(Index a) { return {-a.x, -a.y, -a.z}; }
};

/// Axis by axis.
ASHLAR_INLINE constexpr Index lesser(Index a, Index b) {
    return {lesser(a.x, b.x), lesser(a.y, b.y), lesser(a.z, b.z)};
}

/// Axis by axis.
ASHLAR_INLINE constexpr Index greater(Index a, Index b) {
    return {greater(a.x, b.x), greater(a.y, b.y), greater(a.z, b.z)};
}

/// Axis by axis, rounding towards minus infinity. `divisor` is positive.
ASHLAR_INLINE constexpr Index floor_divide(Index n, Index divisor) {
    return {floor_divide(n.x, divisor.x), floor_divide(n.y, divisor.y), floor_divide(n.z, divisor.z)};
}

/// The same, rounding towards plus infinity.
ASHLAR_INLINE constexpr Index ceil_divide(Index n, Index divisor) { return floor_divide(n + divisor - 1, divisor); }

/// Whether `a` is at most `b` on every axis.
ASHLAR_INLINE constexpr bool all_at_most(Index a, Index b) { return a.x <= b.x && a.y <= b.y && a.z <= b.z; }

/// Such as `(1, 2, 3)`.
std::string to_string(Index index);

}  // namespace ashlar
