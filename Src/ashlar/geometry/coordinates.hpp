#pragma once

#include <cstdint>

#include "ashlar/base/portable.hpp"

namespace ashlar {

/// What the three axes mean. Angles are in radians. A mesh of fewer dimensions is symmetric along the last axes, and
/// its cells go all the way round them.
enum class Coordinates : std::uint8_t {
    cartesian,    ///< x, y, z
    cylindrical,  ///< r, z, phi, so that two dimensions are r and z
    spherical,    ///< r, theta, phi
};

/// As in `mesh.coordinates`.
const char* name_of(Coordinates coordinates);

/// Such as `x` or `theta`.
const char* name_of_axis(Coordinates coordinates, int axis);

/// Whether the axis is theta or phi.
ASHLAR_INLINE constexpr bool is_angle(Coordinates coordinates, int axis) {
    return axis == 2 ? coordinates != Coordinates::cartesian : axis == 1 && coordinates == Coordinates::spherical;
}

}  // namespace ashlar
