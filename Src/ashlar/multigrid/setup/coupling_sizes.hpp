#pragma once

#include "ashlar/mesh/layout/metric_tables.hpp"

namespace ashlar::detail::inline multigrid {

/// Where cells differ, each equation is multiplied by its cell's share of the mean volume, which makes the whole
/// symmetric. This is then what couples the two cells at a face.
ASHLAR_INLINE double coupling_at(const VolumeShares& shares, int axis, Index face) {
    return shares.metric.area(axis, face) * shares.metric.inverse_distance(axis, face) * shares.per_volume;
}

/// How large those couplings and shares are, within a level's bounding box. All are 1 on a uniform mesh, whose
/// couplings are in `Problem::off_diagonal_factors`.
struct CouplingSizes {
    Point typical{1, 1, 1};  ///< the geometric mean
    Point largest{1, 1, 1};
    double least_share = 1;
    double largest_share = 1;

    /// Kept with the layout.
    static const CouplingSizes& of(const Layout& layout);
};

}  // namespace ashlar::detail::inline multigrid
