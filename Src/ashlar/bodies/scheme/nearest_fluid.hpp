#pragma once

#include "ashlar/mesh/kernel/cut_stencil.hpp"

namespace ashlar::detail::inline bodies {

/// The step to the cell within `reach` whose fluid is nearest to the centre of a covered one; zero if there is none.
ASHLAR_INLINE Index nearest_fluid(const CutCells& cuts, Index cell, Index reach) {
    Index nearest = 0;
    double least = 1e9;
    const Box around{-reach, reach};
    for (Index step = around.lo; step.z <= around.hi.z;) {
        const CutCell& other = cuts[cell + step];
        const Point offset = as_point(step) + other.centroid;
        if (other.fraction > 0 && inner(offset, offset) < least && !cuts.is_beyond_wall(cell + step)) {
            least = inner(offset, offset);
            nearest = step;
        }
        step = step.x < reach.x   ? step + Index::unit(0)
               : step.y < reach.y ? Index(-reach.x, step.y + 1, step.z)
                                  : Index(-reach.x, -reach.y, step.z + 1);
    }
    return nearest;
}

}  // namespace ashlar::detail::inline bodies
