#pragma once

#include "ashlar/mesh/kernel/point_list.hpp"
#include "ashlar/multigrid/setup/stack.hpp"

namespace ashlar::detail::inline multigrid {

/// The conditions on one component at the walls of some cells, evaluated once and checked.
struct BodyConditions {
    DeviceArray<WallCondition> all;
    /// Whether the level has walls, and all their conditions involve the value of u.
    bool hold_everywhere = false;

    /// Throws, with the place, if a wall has no sound condition. Collective.
    BodyConditions(const Stack& stack, int level, int component, const DeviceArray<ListedPoint>& cells);
};

}  // namespace ashlar::detail::inline multigrid
