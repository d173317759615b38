#pragma once

// The shares that a particle keeps in its own cell, so that an even density stays even.
//
// Each share belongs to one cell: the particle's own if that has the point, or else the nearest that does. Shapes are
// symmetric, so in an even density two equal cells give each other the same, at mirrored points. If the other cell is
// smaller, less comes from it, and if it is on another level, nothing. So as much of the share that it would get stays
// in the particle's own cell, at the mirrored point, and makes up exactly for what is missing. No amount is lost, and
// the argument holds for each pair of cells alone, so the form of a level's edge and the ratio do not matter.

#include "ashlar/mesh/metric.hpp"
#include "ashlar/particles/deposit/cloud.hpp"

namespace ashlar::detail::inline particles {

/// From a particle's cell to the one that a point belongs to, which lies `offset` from the cell's own first point.
ASHLAR_INLINE Index step_to_owner(Index offset, Centring centring) {
    return lesser(offset, 0) + greater(offset - centring.nodal, 0);
}

/// The offset of the point at which that share stays.
ASHLAR_INLINE Index mirrored_offset(Index offset, Centring centring) {
    const Index step = step_to_owner(offset, centring);
    const auto along = [&](int axis) {
        return step[axis] == 0 ? offset[axis] : step[axis] < 0 ? centring.nodal[axis] : 0;
    };
    return {along(0), along(1), along(2)};
}

/// For cells that differ, and a particle in `cell` that was placed by volume. `first` is the cloud's first point.
template <int Most>
ASHLAR_INLINE void fit_to_volumes(Cloud<Most>& cloud, const Metric& metric, Centring centring, Index first,
                                  Index cell) {
    const auto fit = [&](Weights<Most>& weights, int axis) {
        const MetricAxis volumes = metric.along(axis);
        const int own = cell[axis] - first[axis];
        double from_below = 0;
        double from_above = 0;
        for_up_to<Most, true>(cloud.extent[axis], [&](int n) {
            const int step = step_to_owner(n - own, centring)[axis];
            const double ratio =
                volumes(MetricAxis::volume, cell[axis] + step) / volumes(MetricAxis::volume, cell[axis]);
            const double kept = weights.of[n] * greater(1 - ratio, 0.0);
            weights.of[n] -= kept;
            from_below += step < 0 ? kept : 0;
            from_above += step > 0 ? kept : 0;
        });
        for_up_to<Most, true>(Most, [&](int n) {
            weights.of[n] += (n == own + centring.nodal[axis] ? from_below : 0) + (n == own ? from_above : 0);
        });
    };
    fit(cloud.x, 0);
    fit(cloud.y, 1);
    fit(cloud.z, 2);
}

}  // namespace ashlar::detail::inline particles
