#pragma once

#include "ashlar/base/support/no_unroll.hpp"
#include "ashlar/mesh/layout/metric_tables.hpp"
#include "ashlar/mesh/view.hpp"

namespace ashlar::detail::inline multigrid {

/// The volumes around the nodes of a mesh that is not uniform. Each has a share of each cell at the node, named by its
/// `side` as in `for_cells_around`. A share is the integral of the node's tent function, because then those of fine
/// nodes add up to that of a coarse one. Sizes are over the level's mean volume.
struct DualCells {
    Metric corners;  ///< of a mesh twice as fine; with no tables if it is uniform
    Index active;
    double per_volume;  ///< less by half for each inactive axis, along which corners come twice

    static DualCells of(const Layout& layout) {
        return layout.geometry().is_uniform() ? DualCells{{}, layout.geometry().active(), 0} : with_tables(layout);
    }
    /// Even if the mesh is uniform.
    static DualCells with_tables(const Layout& layout) {
        const Geometry& geometry = layout.geometry();
        struct Key : CacheKey<std::shared_ptr<const MetricTables>> {};
        const auto& tables =
            layout.cached<Key>({}, [&] { return MetricTables::of(layout.runtime(), geometry.refined(2)); });
        return {tables->on_device(), geometry.active(),
                std::ldexp(1 / geometry.mean_cell_volume(), geometry.dimensions() - 3)};
    }

    ASHLAR_INLINE explicit operator bool() const { return bool(corners); }

    ASHLAR_INLINE double volume(Index node, Index side) const {
        return along(0, 0, node, side) * along(1, 0, node, side) * along(2, 0, node, side) * per_volume;
    }
    /// The mean area across `axis`, over the cell's length, by Simpson's rule.
    ASHLAR_INLINE double inner_area(int axis, Index node, Index side) const {
        const auto face = [&](int halves) {
            return corners.along(axis)(MetricAxis::face, 2 * node[axis] + halves * side[axis]);
        };
        return (face(0) + 4 * face(1) + face(2)) / 6 * across(axis, node, side);
    }
    /// That at the node.
    ASHLAR_INLINE double outer_area(int axis, Index node, Index side) const {
        return corners.along(axis)(MetricAxis::face, 2 * node[axis]) * across(axis, node, side);
    }

    /// What couples a node to the next one upwards or downwards along an active axis.
    /// `beta(cell, side)` is the coefficient.
    template <class Beta>
    ASHLAR_INLINE double coupling(Index node, int axis, bool upwards, const Beta& beta) const {
        double conductance = 0;
        ASHLAR_NO_UNROLL
        for (int n = 0; n < 4; ++n) {
            const Index side =
                Index(upwards ? 1 : -1).with((axis + 1) % 3, n % 2 == 0 ? 1 : -1).with((axis + 2) % 3, n < 2 ? 1 : -1);
            conductance += beta(node + lesser(side, 0), side) * inner_area(axis, node, side);
        }
        // The nodes around the axis are one place. A very short edge between them makes their values nearly one.
        const Index first = 2 * (upwards ? node : node - Index::unit(axis)) * active;
        const double length = corners.length(axis, first) + corners.length(axis, first + Index::unit(axis));
        return conductance / greater(length, 0.1 / corners.inverse_widths(first)[axis]);
    }

private:
    // One axis's factor of an area across `normal`, or with a `normal` of 0 of a volume too. It takes 5/6 of the cell's
    // nearer half and 1/6 of its further half, which is exact for a size that grows as the radius or its square.
    ASHLAR_INLINE double along(int axis, int normal, Index node, Index side) const {
        const MetricAxis own = corners.along(axis);
        const auto size = [&](int half) {
            const int n = (2 * node[axis] + lesser(side[axis], 0) + half * side[axis]) * active[axis];
            const double share = own(normal == 1 ? MetricAxis::share_of_y : MetricAxis::share_of_z, n);
            return own(MetricAxis::volume, n) * (axis < normal ? share : 1);
        };
        return (5 * size(0) + size(1)) / 6;
    }
    ASHLAR_INLINE double across(int axis, Index node, Index side) const {
        return along((axis + 1) % 3, axis, node, side) * along((axis + 2) % 3, axis, node, side) * per_volume;
    }
};

}  // namespace ashlar::detail::inline multigrid
