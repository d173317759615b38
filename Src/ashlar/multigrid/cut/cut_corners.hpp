#pragma once

#include "ashlar/mesh/kernel/cut_stencil.hpp"
#include "ashlar/mesh/layout.hpp"

namespace ashlar::detail::inline multigrid {

/// How much of the integral of a node's tent function lies in the fluid of one of its cells, as a share of that in a
/// whole cell. The cell is named by its `side`, as in `for_cells_around`.
struct CutCorners {
    /// The covariances of y and z, of x and z, and of x and y. A tent across two axes needs them.
    struct Twists {
        Point of_cell;
        double of_sides[6];  ///< of the two axes within each
    };

    CutCells cuts;
    const Twists* twists;  ///< by slot; null in 2D

    static CutCorners of(const Layout& layout);

    struct Shares {
        const CutCell& cut;
        const Twists* twists;
        Index side;

        ASHLAR_INLINE double of_volume() const {
            return 8 * greater(cut.fraction, least) * tent(0, cut.centroid) * tent(1, cut.centroid) *
                   tent(2, cut.centroid);
        }
        /// Of the mean area across an axis.
        ASHLAR_INLINE double of_inner_area(int axis) const {
            return greater(cut.fraction, least) *
                   across(axis, cut.centroid, twists != nullptr ? twists->of_cell[axis] : 0);
        }
        /// Of the area at the node.
        ASHLAR_INLINE double of_outer_area(int axis) const {
            const int face = 2 * axis + int{side[axis] < 0};
            return cut.apertures[face] *
                   across(axis, cut.side_centroid(face), twists != nullptr ? twists->of_sides[face] : 0);
        }

        // Less than this would be lost in the single precision of a cycle, and leave a node that nothing sets.
        static constexpr double least = 1e-12;
        ASHLAR_INLINE double tent(int axis, Point offset) const {
            return greater(0.5 - side[axis] * offset[axis], 1e-6);
        }
        ASHLAR_INLINE double across(int axis, Point offset, double twist) const {
            const int one = (axis + 1) % 3;
            const int other = (axis + 2) % 3;
            const double plain = tent(one, offset) * tent(other, offset);
            return 4 * greater(plain + side[one] * side[other] * twist, plain / 8);
        }
    };
    /// For a cell that is not covered.
    ASHLAR_INLINE Shares at(Index cell, Index side) const {
        return {cuts[cell], twists != nullptr ? twists + cuts.slot(cell) : nullptr, side};
    }
};

}  // namespace ashlar::detail::inline multigrid
