#pragma once

#include "ashlar/particles/scatter.hpp"

namespace ashlar::detail {

/// In a field of `cell_states`.
enum CellState : std::uint8_t { absent_cell, open_cell, covered_cell };

/// Whether each cell of a level, and a layer of ghosts, exists and is under a finer level. Collective.
Field<int> cell_states(const Hierarchy& hierarchy, int level);

/// Calls `visit(cell)` for the eight cells that touch a point. Along an axis that is not nodal, each comes twice.
template <class Visit>
ASHLAR_INLINE void for_cells_at(Index point, Centring centring, const Visit& visit) {
    for (int n = 0; n < 8; ++n) visit(point - Index(n & 1, n >> 1 & 1, n >> 2) * centring.nodal);
}

/// What the points of a coarse level take over from the fine points that lie outside the fine level or on its rim,
/// by the transpose of interpolation: the sums as component 0, and as component 1 the volume, in coarse cells.
/// Collective.
Field<double> rim_shares(const Field<int>& coarse_states, const Layout& fine, Centring centring,
                         const Scatter& fine_sums);

}  // namespace ashlar::detail
