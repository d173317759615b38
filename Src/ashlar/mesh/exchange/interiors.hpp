#pragma once

#include "ashlar/device/launch/work_list.hpp"
#include "ashlar/mesh/layout.hpp"

namespace ashlar::detail::inline mesh {

/// A kernel's points, by whether they can be computed while ghosts are on their way from other ranks.
struct Interiors {
    std::vector<WorkBox> early;
    std::vector<WorkBox> late;  ///< all that are within `depth` of another rank's cells or a wall, and some more

    /// If this rank waits for no other, nothing is early: one launch is faster than two.
    Interiors(const Layout& layout, const std::vector<WorkBox>& work, Index depth);
};

}  // namespace ashlar::detail::inline mesh
