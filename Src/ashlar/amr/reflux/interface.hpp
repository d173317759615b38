#pragma once

#include "ashlar/base/numerics/symmetric_sum.hpp"
#include "ashlar/device/launch/tile_shapes.hpp"
#include "ashlar/mesh/metric.hpp"

namespace ashlar::detail::inline amr {

inline constexpr int faces_per_interface_tile = square(interface_tile_edge);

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

}  // namespace ashlar::detail::inline amr
