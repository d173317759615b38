#pragma once

#include "ashlar/geometry/axes/vectors.hpp"
#include "ashlar/mesh/body_wall.hpp"
#include "ashlar/mesh/layout.hpp"

namespace ashlar::detail::inline mesh {

/// Finds the places in space of a cut cell's parts.
struct CutPlaces {
    Point origin;  ///< the centre of the cell of index 0
    Point widths;  ///< zero along an inactive axis

    static CutPlaces of(const Layout& layout) {
        const Geometry& geometry = layout.geometry();
        const Point widths = times(geometry.flattened().spacing(), as_point(geometry.active()));
        return {times(geometry.lo(), as_point(geometry.active())) + 0.5 * widths -
                    times(as_point(geometry.domain().lo), widths),
                widths};
    }

    ASHLAR_INLINE Point position(Index cell, Point offset) const {
        return origin + times(as_point(cell) + offset, widths);
    }
    /// `area` points along the wall's normal.
    ASHLAR_INLINE BodyWall wall(Index cell, const CutCell& cut, Point area) const {
        return {cell, position(cell, cut.wall_centroid), direction_of(area), cut.body};
    }
};

}  // namespace ashlar::detail::inline mesh
