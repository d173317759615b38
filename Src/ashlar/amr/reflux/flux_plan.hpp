#pragma once

#include "ashlar/amr/reflux/interface.hpp"
#include "ashlar/mesh/exchange/transfers.hpp"
#include "ashlar/mesh/layout/storage.hpp"

namespace ashlar::detail::inline amr {

/// Where an interface shares coarse cells with another, as it does in a concave corner or a gap of one cell.
struct InterfaceOverlap {
    Box cells;
    int other;
};

/// Lets one launch over all interfaces change each coarse cell once, for all its faces together.
struct InterfacesByCell {
    const Interface* interfaces;
    const InterfaceOverlap* overlaps;
    const int* first_overlaps;  ///< for each interface, and one past the last

    /// Calls `visit(number, interface)` for each interface that has `cell` of the interface `own`. Returns whether
    /// `own` is the first of them, and so the one that is to change the cell.
    template <class Visit>
    ASHLAR_INLINE bool for_each_at(int own, Index cell, const Visit& visit) const {
        visit(own, interfaces[own]);
        for (int n = first_overlaps[own]; n < first_overlaps[own + 1]; ++n) {
            const InterfaceOverlap overlap = overlaps[n];
            if (!overlap.cells.contains(cell)) continue;
            if (overlap.other < own) return false;
            visit(overlap.other, interfaces[overlap.other]);
        }
        return true;
    }
};

/// The faces between a level and the one below it. Interfaces are numbered: those with both boxes on this rank, then
/// those with only the coarse box here, then those with only the fine box here. Each has a slot in `storage`.
struct FluxPlan {
    /// The most faces, coarse or fine, under a tile of `coarse_side` or `fine_side`.

    /// Built once per pair of layouts. Collective.
    static const FluxPlan& between(const Layout& coarse, const Layout& fine);

    Index ratio;
    Storage storage;
    DeviceArray<Interface> interfaces;
    WorkList coarse_side;
    WorkList fine_side;
    PackedWorkList coarse_cells;  ///< those of `coarse_side`, for kernels that take a point at a time
    std::vector<WorkBox> fine_side_cells;
    DeviceArray<InterfaceOverlap> overlaps;
    DeviceArray<int> first_overlaps;

    std::vector<Routes::Peer> from;
    std::vector<Routes::Peer> to;
    std::int64_t first_received_point;
    std::int64_t first_sent_point;

    [[nodiscard]] InterfacesByCell by_cell() const {
        return {interfaces.data(), overlaps.data(), first_overlaps.data()};
    }
};

}  // namespace ashlar::detail::inline amr
