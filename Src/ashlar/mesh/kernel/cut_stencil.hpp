#pragma once

// What stencils beside a body's wall share. Offsets are in units of the cells' widths.

#include "ashlar/base/support/no_unroll.hpp"
#include "ashlar/geometry/axes/vectors.hpp"
#include "ashlar/mesh/cut_cells.hpp"

namespace ashlar::detail::inline mesh {

/// To the cell beyond a side.
ASHLAR_INLINE Index step_to(int side) { return (2 * (side % 2) - 1) * Index::unit(side / 2); }

/// The cells around one are numbered from 0 to 26, with x fastest.
inline constexpr int block_cells = 27;
inline constexpr int block_middle = 13;
ASHLAR_INLINE Index block_offset(int number) { return Index(number % 3, number / 3 % 3, number / 9) - 1; }

ASHLAR_INLINE int find_joined_neighbours(const CutCells& cuts, Index cell) {
    int found = 1 << block_middle;
    for (int done = 0; found != done;) {
        const int fresh = found & ~done;
        done = found;
        ASHLAR_NO_UNROLL
        for (int number = 0; number < block_cells; ++number) {
            const Index offset = block_offset(number);
            if ((fresh >> number & 1) == 0 || offset.product() != 0) continue;
            const CutCell& from = cuts[cell + offset];
            ASHLAR_NO_UNROLL
            for (int side = 0; side < 6; ++side) {
                const Index next = offset + step_to(side);
                if (offset[side / 2] == 0 && from.apertures[side] > 0 && !cuts.is_beyond_wall(cell + next))
                    found |= 1 << (block_middle + next.x + 3 * next.y + 9 * next.z);
            }
        }
    }
    return found & ~(1 << block_middle);
}

/// A bit for each cell around `cell` that open faces lead to by a shortest way, within the domain. A stencil that
/// keeps to them never reads across a thin wall.
ASHLAR_INLINE int joined_neighbours(const CutCells& cuts, Index cell) {
    return cuts.is_cut(cell) ? cuts[cell].neighbours : find_joined_neighbours(cuts, cell);
}

/// The gradient that best fits the differences to some neighbours. It is zero along a direction in which they do not
/// spread.
class GradientFit {
public:
    ASHLAR_INLINE void add(Point offset, double weight = 1) {
        diagonal_ = diagonal_ + weight * times(offset, offset);
        others_ = others_ + weight * Point{offset.y * offset.z, offset.x * offset.z, offset.x * offset.y};
    }

    /// `moment` is the sum of each difference times its offset and weight.
    ASHLAR_INLINE Point gradient(Point moment) const {
        const double damping = 1e-4 * (diagonal_.x + diagonal_.y + diagonal_.z) + 1e-30;
        const Point x{diagonal_.x + damping, others_.z, others_.y};
        const Point y{others_.z, diagonal_.y + damping, others_.x};
        const Point z{others_.y, others_.x, diagonal_.z + damping};
        const auto solved = [&](Point b) {
            return (1 / inner(x, cross(y, z))) * (b.x * cross(y, z) + b.y * cross(z, x) + b.z * cross(x, y));
        };
        // A second solve takes most of the damping out again, where the neighbours do spread.
        return solved(moment + damping * solved(moment));
    }

private:
    Point diagonal_;
    Point others_;
};

}  // namespace ashlar::detail::inline mesh
