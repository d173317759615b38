#pragma once

// What a coarse level takes over from the sums of the next finer one, by the transpose of interpolation. Both are
// collective.

#include "ashlar/mesh/field.hpp"
#include "ashlar/particles/deposit/sums.hpp"

namespace ashlar::detail::inline particles {

/// From the points on the fine level's edge: the sums as component 0, and as component 1 the volume, in coarse cells.
Field<double> interface_shares(const Field<int>& coarse_states, const LevelSums& fine, Centring centring);

/// From all points, also those beside the fine level, and from what this gave for that level, unless `taken_over` is
/// null. Along a nodal axis the weights are linear, and along the others constant, so the divergence of a current on
/// edges becomes that of the coarse current.
Field<double> all_shares(const Layout& coarse, const LevelSums& fine, int component, Centring centring,
                         const Field<double>* taken_over);

}  // namespace ashlar::detail::inline particles
