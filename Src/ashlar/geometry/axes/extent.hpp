#pragma once

#include "ashlar/geometry/coordinates.hpp"

namespace ashlar::detail::inline geometry {

/// A piece of one axis.
struct Extent {
    double centre;
    double width;

    /// What a cell spans along an axis that the mesh does not have.
    static Extent of_inactive(Coordinates coordinates, int axis);

    /// What the axis's coordinate multiplies areas by, at the centre: 1, r, r^2 or sin(theta).
    [[nodiscard]] double weight(Coordinates coordinates, int axis) const;
    /// The integral of that weight. A cell's volume is the product of three.
    [[nodiscard]] double volume(Coordinates coordinates, int axis) const;
    /// The distance from the axis or the origin that this coordinate stands for, r or sin(theta), at the centre. It is
    /// positive even for a ghost that straddles them.
    [[nodiscard]] double lever(Coordinates coordinates, int axis) const;
};

}  // namespace ashlar::detail::inline geometry
