#pragma once

// The cell list of a neighbour search. Its cells are called cubes here, to tell them from the mesh's.
//
// A cube is as wide as the cutoff, however small that is against the domain. A fixed share of the particles in a cube
// are then each other's neighbours, so the candidates that a search meets are at most a fixed multiple of the particles
// and their pairs. Only occupied cubes take memory: particles are sorted by cube, and a row is found by bisection.

#include <bit>

#include "ashlar/geometry/geometry.hpp"

namespace ashlar::detail::inline particles {

/// A cube's numbers along the axes. Cubes are ordered by z, then y, then x.
struct Cube {
    std::uint64_t x;
    std::uint64_t y;
    std::uint64_t z;

    ASHLAR_INLINE bool operator<(const Cube& other) const {
        return z != other.z ? z < other.z : y != other.y ? y < other.y : x < other.x;
    }
};

class Cubes {
public:
    /// The cubes are a little wider than the cutoff, because a distance that is just above it may round to below it.
    Cubes(const Geometry& geometry, double cutoff)
        : width_(cutoff * (1 + 1e-12)), inverse_width_(1 / width_), lo_(geometry.lo()), hi_(geometry.hi()) {
        if (geometry.dimensions() < 3) hi_.z = lo_.z;
        if (geometry.dimensions() < 2) hi_.y = lo_.y;
    }

    /// From 0 at the domain's low side. A ghost beyond a side counts as on it. The number never falls as `x` rises, so
    /// no rounding can put a neighbour outside the range from `lowest_near` to `highest_near`.
    ASHLAR_INLINE std::uint64_t number(int axis, double x) const {
        return std::uint64_t(from_zero(lesser(greater(x, lo_[axis]), hi_[axis]))) - std::uint64_t(from_zero(lo_[axis]));
    }
    ASHLAR_INLINE Cube of(Point at) const { return {number(0, at.x), number(1, at.y), number(2, at.z)}; }
    ASHLAR_INLINE Cube lowest_near(Point at) const { return of(at - Point{width_, width_, width_}); }
    ASHLAR_INLINE Cube highest_near(Point at) const { return of(at + Point{width_, width_, width_}); }

    /// That the numbers along an axis need.
    [[nodiscard]] int bits(int axis) const { return int(std::bit_width(number(axis, hi_[axis]) | 1)); }

private:
    // Counting from the origin keeps all the digits of a position near it. Far from it, where doubles are about a cube
    // apart or more, each double has a cube of its own.
    ASHLAR_INLINE std::int64_t from_zero(double x) const {
        const double far = 0x1p52 * width_;
        if (std::abs(x) < far) return std::int64_t(std::floor(x * inverse_width_));
        const std::int64_t doubles_past = std::bit_cast<std::int64_t>(std::abs(x)) - std::bit_cast<std::int64_t>(far);
        const std::int64_t number = (std::int64_t{1} << 52) + 2 + doubles_past;
        return x < 0 ? -number : number;
    }

    double width_;
    double inverse_width_;
    Point lo_;
    Point hi_;
};

/// How many of `count` sorted cubes come before `cube`.
ASHLAR_INLINE std::int64_t count_before(const Cube* cubes, std::int64_t count, const Cube& cube) {
    std::int64_t before = 0;
    for (std::int64_t left = count; left > 0; left /= 2)
        if (cubes[before + (left - 1) / 2] < cube) before += (left + 1) / 2;
    return before;
}

}  // namespace ashlar::detail::inline particles
