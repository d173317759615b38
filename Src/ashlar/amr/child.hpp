#pragma once

#include "ashlar/base/box.hpp"

namespace ashlar {

/// A fine point that an interpolator is asked for.
struct Child {
    Index parent;  ///< the coarse point at or below it
    Index offset;  ///< from the parent's first child: 0 to `ratio` - 1
    Index ratio;   ///< between the two levels
    int component;
};

/// Fine points of one coarse point, for a rule that takes them all at once.
struct Children {
    Index parent;  ///< the coarse point at or below them
    Index ratio;   ///< between the two levels
    /// For an interpolator, those that it is asked for. For an averaging rule, those in the cell, face or edge.
    Box points;

    /// Calls `visit(Index point)` for each.
    template <class Visit>
    ASHLAR_INLINE void for_each(const Visit& visit) const {
        for (int k = points.lo.z; k <= points.hi.z; ++k)
            for (int j = points.lo.y; j <= points.hi.y; ++j)
                for (int i = points.lo.x; i <= points.hi.x; ++i) visit(Index(i, j, k));
    }

    /// From the centre of the coarse cell to that of a fine one along `axis`, in widths of the coarse cell.
    ASHLAR_INLINE double offset(Index point, int axis) const {
        return (point[axis] - parent[axis] * ratio[axis] + 0.5) / ratio[axis] - 0.5;
    }
};

}  // namespace ashlar
