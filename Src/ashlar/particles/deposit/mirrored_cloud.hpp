#pragma once

// A cloud that meets a wall or the edge of its level.

#include "ashlar/mesh/metric.hpp"
#include "ashlar/particles/cell_of.hpp"
#include "ashlar/particles/deposit/cell_states.hpp"
#include "ashlar/particles/deposit/wall_parity.hpp"

namespace ashlar::detail::inline particles {

/// Replaces the weights beyond walls by those that the particle's images send back. `walls` has the points within
/// them, counted from the cloud's first. A point on a wall is its own image, which is left to the caller.
ASHLAR_INLINE Cloud mirrored_at_walls(Cloud cloud, Shape shape, Centring centring, const Box& walls,
                                      const WallParity& parity) {
    const auto mirror = [&](double(&of)[3], int axis) {
        const auto fold = [](double& beyond, double& onto, int sign) {
            onto += sign * beyond;
            beyond = 0;
        };
        const bool is_nodal = centring.nodal[axis] != 0;
        const int low = parity.low[axis];
        const int high = parity.high[axis];
        if (walls.lo[axis] > 0) is_nodal ? fold(of[0], of[2], low) : fold(of[0], of[1], low);
        if (walls.hi[axis] >= cloud.extent[axis] - 1) return;
        if (shape == Shape::linear)
            fold(of[1], of[0], high);
        else
            is_nodal ? fold(of[2], of[0], high) : fold(of[2], of[1], high);
    };
    if (shape == Shape::nearest) return cloud;
    mirror(cloud.x.of, 0);
    mirror(cloud.y.of, 1);
    mirror(cloud.z.of, 2);
    return cloud;
}

/// For cells that differ, and a particle that was placed by volume. A neighbour that is smaller than the particle's own
/// `cell` gets less by that much, and the rest stays, at the mirrored point. In an even density two cells then give
/// each other the same, so it stays even. `first` is the cloud's first point.
ASHLAR_INLINE Cloud fitted_to_volumes(Cloud cloud, const Metric& metric, Centring centring, Index first, Index cell) {
    const auto fit = [&](double(&of)[3], int axis) {
        const MetricAxis volumes = metric.along(axis);
        const int nodal = centring.nodal[axis];
        const auto keep_back = [&](double& beyond, double& within, int step) {
            const double ratio =
                volumes(MetricAxis::volume, cell[axis] + step) / volumes(MetricAxis::volume, cell[axis]);
            const double kept = beyond * greater(1 - ratio, 0.0);
            beyond -= kept;
            within += kept;
        };
        const int own = cell[axis] - first[axis];
        if (own > 0) nodal != 0 ? keep_back(of[0], of[2], -1) : keep_back(of[0], of[1], -1);
        if (own + nodal + 1 >= cloud.extent[axis]) return;
        if (cloud.extent[axis] == 2)
            keep_back(of[1], of[0], 1);
        else
            nodal != 0 ? keep_back(of[2], of[0], 1) : keep_back(of[2], of[1], 1);
    };
    fit(cloud.x.of, 0);
    fit(cloud.y.of, 1);
    fit(cloud.z.of, 2);
    return cloud;
}

/// A cloud beside the edge of its level.
///
/// Each share belongs to one cell: the particle's own if that has the point, or else the neighbour that does. Shapes
/// are symmetric, so in an even density two cells of a level give each other the same, at mirrored points. If a
/// neighbour is on another level, nothing comes from it. The share that it would get therefore stays in the particle's
/// own cell, at the mirrored point, and makes up exactly for what is missing. No amount is lost, and the argument holds
/// for each neighbour alone, so the form of the edge and the ratio do not matter.
struct EdgeCloud {
    Cloud cloud;  ///< mirrored at walls
    Cloud even;   ///< the same as if all walls were even, because a share that stays never crosses one
    Index cell;   ///< the particle's, counted from the cloud's first point
    int closed;   ///< its `closed_neighbours`
    Centring centring;

    /// As `Cloud::spread`, but it may visit a point more than once.
    template <class Visit>
    ASHLAR_INLINE void spread(double amount, const Visit& visit) const {
        cloud.spread(amount, [&](Index point, double share) {
            const Index step = lesser(point - cell, 0) + greater(point - cell - centring.nodal, 0);
            const bool stays = (closed & neighbour_bit(step)) != 0;
            visit(stays ? point - step * (centring.nodal + 1) : point,
                  stays ? amount * even.z[point.z] * even.y[point.y] * even.x[point.x] : share);
        });
    }
};

}  // namespace ashlar::detail::inline particles
