#pragma once

#include "ashlar/particles/deposit/scatter.hpp"

namespace ashlar::detail::inline particles {

/// What the points of a coarse level take over from the points on the fine level's edge, by the transpose of
/// interpolation: the sums as component 0, and as component 1 the volume, in coarse cells. Collective.
Field<double> interface_shares(const Field<int>& coarse_states, const Layout& fine, Centring centring,
                               const Scatter& fine_sums);

}  // namespace ashlar::detail::inline particles
