#pragma once

#include "ashlar/base/numerics/symmetric_sum.hpp"
#include "ashlar/device/launch/tile_shapes.hpp"
#include "ashlar/mesh/exchange/transfers.hpp"
#include "ashlar/mesh/layout/storage.hpp"

namespace ashlar::detail::inline amr {

/// A sheet of coarse cells just outside one side of a fine box.
struct Interface {
    Index shift;     ///< from the coarse cells to the periodic image next to the fine box
    int coarse_box;  ///< local numbers; meaningless for a box on another rank
    int fine_box;
    int axis;
    bool above;  ///< whether the cells are above the fine box along the axis

    /// From a coarse cell to the coarse index of its face, in the coarse or the fine box.
    ASHLAR_INLINE Index to_face(bool in_fine) const { return (above ? 0 : Index::unit(axis)) + (in_fine ? shift : 0); }

    /// The faces of one level that make up those of some coarse cells. On the coarse level, `ratio` is 1.
    ASHLAR_INLINE Box faces_of(const Box& cells, bool in_fine, Index ratio) const {
        return {(cells.lo + to_face(in_fine)) * ratio, (cells.hi + to_face(in_fine)) * ratio + ratio.with(axis, 1) - 1};
    }

    /// A stage of a tile of its cells, which calls `visit(cell, component)`.
    template <class AnyTile, class Visit>
    ASHLAR_INLINE void for_each_value(const AnyTile& tile, int components, const Visit& visit) const {
        // The sheet is one cell thick, so its axis is free to count the components.
        tile.for_each(tile.box.with(axis, 0, components - 1), [&](int i, int j, int k) {
            visit(Index(i, j, k).with(axis, tile.box.lo[axis]), Index(i, j, k)[axis]);
        });
    }

    /// What a register keeps of `flux(face)` over those of one cell: the mean, or if the metric has tables, the sum of
    /// each times its area. A `Symmetric` mean repeats the code of `flux` many times, so it suits only a flux that is
    /// looked up.
    template <bool Symmetric, class Flux>
    ASHLAR_INLINE double recorded_flux(const Metric& metric, Index cell, bool in_fine, Index ratio,
                                       const Flux& flux) const {
        const Index first = (cell + to_face(in_fine)) * ratio;
        const Index parts = ratio.with(axis, 1);
        if constexpr (Symmetric) {
            if (!metric) return symmetric_mean(parts, [&](Index part) { return flux(first + part); });
        }
        const auto weighted = [&](Index part) {
            return flux(first + part) * (metric ? metric.area(axis, first + part) : 1);
        };
        return mean_in_order(parts, weighted) * (metric ? parts.x * parts.y * parts.z : 1);
    }
};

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
    static constexpr int faces_per_tile = square(interface_tile_edge);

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
