#include "ashlar/geometry/axes/extent.hpp"

#include <algorithm>
#include <cmath>

#include "ashlar/base/math.hpp"

namespace ashlar::detail::inline geometry {

Extent Extent::of_inactive(Coordinates coordinates, int axis) {
    if (!is_angle(coordinates, axis)) return {0.5, 1};
    return axis == 1 ? Extent{pi / 2, pi} : Extent{0, 2 * pi};
}

double Extent::lever(Coordinates coordinates, int axis) const {
    if (axis == 0 && coordinates != Coordinates::cartesian) return std::max(std::abs(centre), width / 2);
    if (axis == 1 && coordinates == Coordinates::spherical)
        return std::max(std::abs(std::sin(centre)), std::sin(width / 2));
    return 1;
}

double Extent::weight(Coordinates coordinates, int axis) const {
    const double once = lever(coordinates, axis);
    return axis == 0 && coordinates == Coordinates::spherical ? square(once) : once;
}

// Products, where differences of cubes or cosines would lose digits in a thin cell.
double Extent::volume(Coordinates coordinates, int axis) const {
    if (coordinates != Coordinates::spherical || axis == 2) return width * weight(coordinates, axis);
    if (axis == 0) return width * (weight(coordinates, axis) + square(width) / 12);
    return 2 * std::sin(width / 2) * weight(coordinates, axis);
}

}  // namespace ashlar::detail::inline geometry
