#pragma once

#include "ashlar/mesh/storage.hpp"
#include "ashlar/mesh/transfers.hpp"

namespace ashlar::detail {

/// A sheet of coarse cells just outside one side of a fine box.
struct Seam {
    Index shift;     ///< from the coarse cells to the periodic image next to the fine box
    int coarse_box;  ///< local numbers; meaningless for a box on another rank
    int fine_box;
    int axis;
    bool above;  ///< whether the cells are above the fine box along the axis

    /// From a coarse cell to the coarse index of its face, in the coarse or the fine box.
    ASHLAR_INLINE Index to_face(bool in_fine) const { return (above ? 0 : Index::unit(axis)) + (in_fine ? shift : 0); }
};

/// Where a seam shares coarse cells with another, as it does in a concave corner or a gap of one cell.
struct SeamOverlap {
    Box cells;
    int other;
};

/// Lets one launch over all seams change each coarse cell once, for all its faces together.
struct SeamsByCell {
    const Seam* seams;
    const SeamOverlap* overlaps;
    const int* first_overlaps;  ///< for each seam, and one past the last

    /// Calls `visit(number, seam)` for each seam that has `cell` of the seam `own`. Returns whether `own` is the first
    /// of them, and so the one that is to change the cell.
    template <class Visit>
    ASHLAR_INLINE bool for_each_at(int own, Index cell, const Visit& visit) const {
        visit(own, seams[own]);
        for (int n = first_overlaps[own]; n < first_overlaps[own + 1]; ++n) {
            const SeamOverlap overlap = overlaps[n];
            if (!overlap.cells.contains(cell)) continue;
            if (overlap.other < own) return false;
            visit(overlap.other, seams[overlap.other]);
        }
        return true;
    }
};

/// The faces between a level and the one below it. Seams are numbered: those with both boxes on this rank, then those
/// with only the coarse box here, then those with only the fine box here. Each has a slot in `storage`.
struct FluxPlan {
    static constexpr int tile_edge = 16;
    /// The most faces, coarse or fine, under a tile of `coarse_side` or `fine_side`.
    static constexpr int faces_per_tile = tile_edge * tile_edge;

    /// Built once per pair of layouts. Collective.
    static const FluxPlan& between(const Layout& coarse, const Layout& fine);

    Index ratio;
    Storage storage;
    DeviceArray<Seam> seams;
    Sweep coarse_side;
    Sweep fine_side;
    Sweep coarse_cells;  ///< those of `coarse_side`, for kernels that take a point at a time
    DeviceArray<SeamOverlap> overlaps;
    DeviceArray<int> first_overlaps;

    std::vector<Routes::Peer> from;
    std::vector<Routes::Peer> to;
    std::int64_t first_received_point;
    std::int64_t first_sent_point;

    [[nodiscard]] SeamsByCell by_cell() const { return {seams.data(), overlaps.data(), first_overlaps.data()}; }
};

}  // namespace ashlar::detail
