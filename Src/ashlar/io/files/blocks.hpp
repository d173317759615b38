#pragma once

#include <span>

#include "ashlar/base/numerics/box_lists.hpp"
#include "ashlar/geometry/geometry.hpp"

namespace ashlar::detail::inline io {

/// Files are written and read in blocks of at most 2^18 cells, so that a large box needs no large buffer.
inline Index block_extent(const Geometry& geometry) {
    constexpr int edges[] = {1 << 18, 1 << 9, 1 << 6};
    return geometry.on_active_axes(edges[geometry.dimensions() - 1]);
}

inline std::vector<Box> blocks_of(std::span<const Box> boxes, const Geometry& geometry) {
    std::vector<Box> blocks;
    for (const Box& box : boxes) chop(box, block_extent(geometry), blocks);
    return blocks;
}

}  // namespace ashlar::detail::inline io
