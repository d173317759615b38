#pragma once

// What lies beyond the axis, the origin and the poles. These sides have no area, and the domain itself is behind them.

#include <vector>

#include "ashlar/geometry/geometry.hpp"

namespace ashlar::detail::inline geometry {

/// How the domain looks from beyond its singular sides along one axis. It is a mirror image, and perhaps more.
struct FarSide {
    bool is_half_turned;  ///< along phi
    bool is_upside_down;  ///< theta is pi - theta there
    Index reversed;       ///< 1 for the directions that point the other way

    static FarSide of(const Geometry& geometry, int axis);
    /// Whether it is more, so that a box cannot find those values in itself.
    [[nodiscard]] bool is_elsewhere() const { return is_half_turned || is_upside_down; }
};

/// Points beyond such sides, and where they are in the domain.
struct Crossing {
    Box points;
    Index sign;
    Index offset;
    Index reversed;

    ASHLAR_INLINE Index image(Index point) const { return sign * point + offset; }
    /// It may still reach past other sides.
    [[nodiscard]] Box image() const {
        return {lesser(image(points.lo), image(points.hi)), greater(image(points.lo), image(points.hi))};
    }
};

/// Whether any singular side leads elsewhere.
bool has_crossings(const Geometry& geometry);

/// Those of `points` that lie beyond such a side.
std::vector<Crossing> crossings_of(const Geometry& geometry, const Box& points, Centring centring = {});

}  // namespace ashlar::detail::inline geometry
