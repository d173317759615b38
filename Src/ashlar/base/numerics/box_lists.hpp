#pragma once

#include <vector>

#include "ashlar/base/box.hpp"

namespace ashlar::detail::inline base {

/// Removes `hole` from `boxes`. What is left of a box is as long in x as it can be.
void subtract(std::vector<Box>& boxes, const Box& hole);

/// Joins boxes that together form a box. Quadratic: meant for the handful that `subtract` leaves of one box.
void coalesce(std::vector<Box>& boxes);

/// Calls `visit(piece)` for the pieces, of at most `extent`, into which `box` is cut from its low corner.
template <class Visit>
void for_each_piece(const Box& box, Index extent, const Visit& visit) {
    if (box.empty()) return;
    const auto end_of = [&](int axis, int lo) { return lo + lesser(extent[axis] - 1, box.hi[axis] - lo); };
    for (int z = box.lo.z; z <= box.hi.z; z = end_of(2, z) + 1)
        for (int y = box.lo.y; y <= box.hi.y; y = end_of(1, y) + 1)
            for (int x = box.lo.x; x <= box.hi.x; x = end_of(0, x) + 1)
                visit(Box{{x, y, z}, {end_of(0, x), end_of(1, y), end_of(2, z)}});
}

/// Appends those pieces.
inline void chop(const Box& box, Index extent, std::vector<Box>& pieces) {
    for_each_piece(box, extent, [&](const Box& piece) { pieces.push_back(piece); });
}

}  // namespace ashlar::detail::inline base
