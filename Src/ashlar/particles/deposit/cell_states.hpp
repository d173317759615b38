#pragma once

// Where a level ends. Its open cells are those that no finer level covers; only they hold its particles.

#include "ashlar/amr/hierarchy.hpp"
#include "ashlar/mesh/field.hpp"

namespace ashlar::detail::inline particles {

/// In a field of `cell_states`.
enum CellState : std::uint8_t { absent_cell, open_cell, covered_cell };

/// Whether each cell of a level, and so many layers of ghosts, exists and is under a finer level. Collective.
Field<int> cell_states(const Hierarchy& hierarchy, int level, Index ghosts);

/// 1 in the cells that have one within `reach`, and within the walls, that is not open.
Field<int> cells_near_edge(const Field<int>& states, Index reach);

/// Calls `visit(cell)` for the eight cells that touch a point. Along an axis that is not nodal, each comes twice.
template <class Visit>
ASHLAR_INLINE void for_cells_at(Index point, Centring centring, const Visit& visit) {
    for (int n = 0; n < 8; ++n) visit(point - Index(n & 1, n >> 1 & 1, n >> 2) * centring.nodal);
}

}  // namespace ashlar::detail::inline particles
