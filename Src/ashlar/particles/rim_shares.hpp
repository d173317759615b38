#pragma once

#include "ashlar/particles/scatter.hpp"

namespace ashlar::detail {

/// What the points of a coarse level take over from the points on the fine level's rim, by the transpose of
/// interpolation: the sums as component 0, and as component 1 the volume, in coarse cells. Collective.
Field<double> rim_shares(const Field<int>& coarse_states, const Layout& fine, Centring centring,
                         const Scatter& fine_sums);

}  // namespace ashlar::detail
