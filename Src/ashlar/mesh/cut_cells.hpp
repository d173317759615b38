#pragma once

#include "ashlar/base/box.hpp"
#include "ashlar/geometry/point.hpp"

namespace ashlar {

/// The part of one cell that a body leaves to the fluid. An offset is from the cell's centre, in units of its widths.
/// Sides are numbered as `Side::number` does.
struct CutCell {
    double fraction = 0;  ///< of the volume
    Point centroid;       ///< an offset
    /// The open share of each side's area.
    double apertures[6]{};
    /// The centroid of each side's open part, as offsets along the axes (axis + 1) % 3 and (axis + 2) % 3.
    double side_centroids[6][2]{};
    /// The wall's area, as a vector that points into the body. It is what makes a uniform flux balance in the cell, so
    /// two walls that face each other cancel.
    Point wall;
    double wall_area = 0;  ///< of all its walls, whichever way they face
    Point wall_centroid;   ///< an offset
    int body = 0;          ///< the number of the body whose wall it is
    /// Whether a wall within it is too thin for the cell, so that the fluid on one side was closed off.
    bool is_altered = false;
    /// @cond LIBRARY
    int neighbours = 0;  ///< as `joined_neighbours` gives them, if it is cut
    /// @endcond

    /// The offset of a side's open part, along all three axes.
    ASHLAR_INLINE Point side_centroid(int side) const {
        const double across = side % 2 - 0.5;
        const double next = side_centroids[side][0];
        const double last = side_centroids[side][1];
        return side < 2 ? Point{across, next, last} : side < 4 ? Point{last, across, next} : Point{next, last, across};
    }
};

/// How a body cuts the cells of a level. Kernels capture it. It comes from `Layout::cut_cells`, is good while that
/// layout lives, and knows the cells within `reach` of this rank's boxes. Where there is no body, all cells are whole.
class CutCells {
public:
    static constexpr int reach = 7;

    /// Whether there is a body.
    ASHLAR_INLINE explicit operator bool() const { return tiles_ != nullptr; }

    /// The share of a cell that is fluid. Beyond a wall of the domain it is that of the last cell within.
    ASHLAR_INLINE double fraction(Index cell) const { return *this ? (*this)[cell].fraction : 1; }
    /// The open share of a face across `axis`. A face has the index of the cell above it.
    ASHLAR_INLINE double aperture(int axis, Index face) const {
        return *this ? (*this)[face].apertures[2 * axis + int{periodic_[axis] == 0 && face[axis] > domain_.hi[axis]}]
                     : 1;
    }
    /// Whether the cell has both fluid and a wall.
    ASHLAR_INLINE bool is_cut(Index cell) const { return *this && slot(cell) >= first_cut; }
    /// Whether it has no fluid.
    ASHLAR_INLINE bool is_covered(Index cell) const { return *this && slot(cell) == covered; }
    /// Of any cell, if there is a body.
    ASHLAR_INLINE const CutCell& operator[](Index cell) const { return records_[slot(cell)]; }

    /// @cond LIBRARY
    // All whole cells share one record, and all covered ones another.
    static constexpr int whole = 0;
    static constexpr int covered = 1;
    static constexpr int first_cut = 2;
    static constexpr int tile_bits = 3;
    static constexpr int tile_edge = 1 << tile_bits;

    /// An entry of a hash table, which leaves out the tiles that are whole.
    struct alignas(16) Tile {
        Index tile;
        int first = whole;  ///< `whole` if the entry is free, `covered`, or `first_cut` plus where its slots start
    };

    CutCells() = default;
    CutCells(const Tile* tiles, unsigned tile_count, const int* slots, const CutCell* records, const Box& domain,
             Index periodic)
        : tiles_(tiles),
          slots_(slots),
          records_(records),
          mask_(tile_count - 1),
          domain_(domain),
          periodic_(periodic) {}

    ASHLAR_INLINE static Index tile_of(Index cell) {
        return {cell.x >> tile_bits, cell.y >> tile_bits, cell.z >> tile_bits};
    }
    /// The entry that has `tile`, or else the free one where it belongs.
    ASHLAR_INLINE static unsigned find(const Tile* tiles, unsigned mask, Index tile) {
        unsigned place = unsigned(tile.x) * 0x9e3779b1 + unsigned(tile.y) * 0x85ebca77 + unsigned(tile.z) * 0xc2b2ae3d;
        for (place = (place ^ place >> 15) & mask; tiles[place].first != whole && !(tiles[place].tile == tile);)
            place = (place + 1) & mask;
        return place;
    }

    ASHLAR_INLINE int slot(Index cell) const {
        cell = folded(cell);
        const Index tile = tile_of(cell);
        const int first = tiles_[find(tiles_, mask_, tile)].first;
        const Index within = cell - tile * tile_edge;
        return first < first_cut ? first
                                 : slots_[first - first_cut + within.x + tile_edge * (within.y + tile_edge * within.z)];
    }
    /// For a cell of the domain: whether its tile is all whole, or all covered.
    ASHLAR_INLINE bool is_in_uncut_tile(Index cell) const {
        return tiles_[find(tiles_, mask_, tile_of(cell))].first < first_cut;
    }
    ASHLAR_INLINE bool is_in_whole_tile(Index cell) const {
        return tiles_[find(tiles_, mask_, tile_of(folded(cell)))].first == whole;
    }
    ASHLAR_INLINE bool is_beyond_wall(Index cell) const {
        const Index past = greater(domain_.lo - cell, cell - domain_.hi) * (1 - periodic_);
        return past.largest() > 0;
    }
    /// @endcond

private:
    ASHLAR_INLINE Index folded(Index cell) const {
        return domain_.contains(cell) ? cell : Index(folded(0, cell.x), folded(1, cell.y), folded(2, cell.z));
    }
    ASHLAR_INLINE int folded(int axis, int index) const {
        const int lo = domain_.lo[axis];
        const int hi = domain_.hi[axis];
        if (periodic_[axis] == 0) return lesser(greater(index, lo), hi);
        while (index < lo) index += hi - lo + 1;
        while (index > hi) index -= hi - lo + 1;
        return index;
    }

    const Tile* tiles_ = nullptr;
    const int* slots_ = nullptr;
    const CutCell* records_ = nullptr;
    unsigned mask_ = 0;
    Box domain_;
    Index periodic_;
};

}  // namespace ashlar
