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
    extent = lesser(extent, box.extent());
    for_each_point(Box::of_extent(floor_divide(box.extent() - 1, extent) + 1), [&](Index number) {
        const Index lo = box.lo + number * extent;
        visit(Box{lo, lo + lesser(extent - 1, box.hi - lo)});
    });
}

/// Appends those pieces.
inline void chop(const Box& box, Index extent, std::vector<Box>& pieces) {
    for_each_piece(box, extent, [&](const Box& piece) { pieces.push_back(piece); });
}

}  // namespace ashlar::detail::inline base
