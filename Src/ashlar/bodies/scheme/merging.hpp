#pragma once

// Which cells share their state, in the weighted state redistribution of Giuliani and others (2022). A small cell
// merges only with cells beyond its open faces. So nothing passes a thin wall, and all that is redistributed is a flux
// through a face, which the flux correction between levels can take as it is.

#include "ashlar/mesh/field.hpp"
#include "ashlar/mesh/kernel/cut_stencil.hpp"
#include "ashlar/mesh/kernel/wall_of_cell.hpp"

namespace ashlar::detail::inline bodies {

/// What one cell does, packed into an integer.
struct Merging {
    static constexpr int ghosts = 3;
    static constexpr int weight_bits = 16;

    int bits;

    /// For each cell of a layout and its ghosts. It is kept with the layout. Collective.
    static Views<const int> of(const Layout& layout);

    ASHLAR_INLINE static Merging pack(int sides, double weight, int halvings) {
        return {1 | sides << 1 | halvings << 7 | int(weight * (1 << weight_bits)) << 14};
    }

    /// Whether the level has the cell. One that it lacks merges with no other, but others may merge with it.
    ASHLAR_INLINE bool is_present() const { return (bits & 1) != 0; }
    /// Whether it, or one of the 26 cells around it, is cut. It is known one layer into the ghosts.
    ASHLAR_INLINE bool is_near_wall() const { return bits < 0; }
    /// A bit for each side whose neighbour is in the cell's own neighbourhood.
    ASHLAR_INLINE int sides() const { return bits >> 1 & 63; }
    ASHLAR_INLINE bool takes(int side) const { return (sides() >> side & 1) != 0; }
    /// How much of those neighbours it draws on.
    ASHLAR_INLINE double weight() const { return double(bits >> 14 & 0x1ffff) / (1 << weight_bits); }
    /// A cell in a crevice has no neighbour large enough to steady it. Its apertures count for only this share.
    ASHLAR_INLINE double throttle() const {
        return std::bit_cast<double>(std::int64_t{1023 - (bits >> 7 & 127)} << 52);
    }
};

/// The mergings of one box.
struct Neighbourhoods {
    View<const int> all;
    int sides;  ///< of a cell, on the active axes

    ASHLAR_INLINE Merging operator[](Index cell) const { return {all(cell)}; }

    /// Of the face on that side of a cell.
    ASHLAR_INLINE double throttle(Index cell, int side) const {
        return side < sides ? lesser((*this)[cell].throttle(), (*this)[cell + step_to(side)].throttle()) : 1;
    }

    /// A cell is shared equally among the neighbourhoods that have it, its own included, and keeps what they leave.
    struct Shares {
        int count;
        double kept;
    };
    ASHLAR_INLINE Shares shares_of(Index cell) const {
        int count = 1;
        double taken = 0;
        ASHLAR_NO_UNROLL
        for (int side = 0; side < sides; ++side) {
            const Merging other = (*this)[cell + step_to(side)];
            if (!other.takes(side ^ 1)) continue;
            ++count;
            taken += other.weight();
        }
        return {count, 1 - taken / count};
    }
};

/// The area vector of a cell's wall, with what throttling has closed of its faces.
ASHLAR_INLINE Point throttled_wall(const Neighbourhoods& merged, const Metric& metric, Index cell, const CutCell& cut) {
    Point wall = cut.wall;
    ASHLAR_NO_UNROLL
    for (int side = 0; side < merged.sides; ++side) {
        const double closed = cut.apertures[side] * (1 - merged.throttle(cell, side));
        if (closed > 0)
            wall = wall + closed * metric.area(side / 2, greater(cell, cell + step_to(side))) * as_point(step_to(side));
    }
    return wall;
}

/// The walls of a level's cut cells, as a scheme's fluxes pass them.
struct FluxWalls {
    CutCells cuts;
    CutPlaces places;
    Metric metric;
    Views<const int> mergings;
    int sides;

    /// Collective.
    static FluxWalls of(const Layout& layout) {
        return {layout.cut_cells(), CutPlaces::of(layout), layout.metric(), Merging::of(layout),
                2 * layout.geometry().dimensions()};
    }

    ASHLAR_INLINE BodyWall at(int box, Index cell) const {
        const CutCell& cut = cuts[cell];
        return places.wall(cell, cut, throttled_wall({mergings[box], sides}, metric, cell, cut));
    }
};

}  // namespace ashlar::detail::inline bodies
