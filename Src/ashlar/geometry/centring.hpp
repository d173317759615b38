#pragma once

#include "ashlar/base/box.hpp"

namespace ashlar {

/// Where in a cell values sit. Point `i` of a nodal axis is the low side of cell `i`.
struct Centring {
    Index nodal = 0;  ///< 1 on the axes along which the points lie between cells

    ASHLAR_INLINE static constexpr Centring cell() { return {0}; }
    ASHLAR_INLINE static constexpr Centring node() { return {1}; }
    /// The faces normal to `axis`.
    ASHLAR_INLINE static constexpr Centring face(int axis) { return {Index::unit(axis)}; }
    /// The edges parallel to `axis`.
    ASHLAR_INLINE static constexpr Centring edge(int axis) { return {1 - Index::unit(axis)}; }

    /// 0 for cells, 1 for faces, and so on.
    ASHLAR_INLINE constexpr int nodal_axes() const { return nodal.x + nodal.y + nodal.z; }

    /// The points in and around `cells`.
    ASHLAR_INLINE constexpr Box points(const Box& cells) const { return {cells.lo, cells.hi + nodal}; }

    friend constexpr bool operator==(const Centring&, const Centring&) = default;
};

}  // namespace ashlar
