#pragma once

#include "ashlar/multigrid/cycle/grids.hpp"
#include "ashlar/multigrid/cycle/stencil.hpp"

namespace ashlar::detail::inline multigrid {

/// How the two children of a coarse point along one axis depart from its value: each towards the neighbour on its
/// side, and towards zero at a boundary, by the share of the resistance on the way there that lies within the point. So
/// a correction is linear where the coefficient is smooth, and kinks where it jumps.
struct ProlongationSlopes {
    static constexpr int words = 3;  // one per axis
    static constexpr float unit = 1.0F / 128;

    int bytes;

    ASHLAR_INLINE float to_neighbour(int side) const { return unit * float(bytes >> 16 * side & 0xff); }
    ASHLAR_INLINE float to_boundary(int side) const { return unit * float(bytes >> (16 * side + 8) & 0xff); }

    ASHLAR_INLINE static int side_bytes(int side, float to_neighbour, float to_boundary) {
        const auto byte = [](float share) { return int(share * (2 / unit) + 1) / 2; };
        return (byte(to_neighbour) | byte(to_boundary) << 8) << 16 * side;
    }
};

/// The stencil of `grid.coarser`, with its ghosts, and the slopes of `grid.parents`. Collective.
Field<int> coarsen(const Grid& grid, const Field<int>& stencil, const Views<int>& slopes);
/// The same for PackedInflows. Collective.
Field<int> coarsen_inflows(const Grid& grid, const Field<int>& inflows);

}  // namespace ashlar::detail::inline multigrid
