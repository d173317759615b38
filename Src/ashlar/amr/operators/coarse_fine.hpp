#pragma once

// The points at which a level meets the levels above and below it. The work lists are kept with its layout.

#include "ashlar/device/launch/work_list.hpp"
#include "ashlar/mesh/field.hpp"

namespace ashlar::detail::inline amr {

/// The cells of `coarse` under `fine`.
const PackedWorkList& covered_cells(const Layout& coarse, const Layout& fine);

/// 1 in the cells of a level, and in those of so many layers of ghosts that it has; 0 in the others. Collective.
Field<int> cells_of_level(const Layout& layout, int ghosts);

/// The cells in the first layer around each local box that are within the walls, and that the level lacks.
const std::vector<WorkBox>& coarse_fine_ghosts(const Layout& layout);

/// The nodes of each local box that touch a cell which the level lacks. Their values are the coarser level's.
std::vector<WorkBox> find_hanging_nodes(const Layout& layout);
const PackedWorkList& hanging_nodes(const Layout& layout);

}  // namespace ashlar::detail::inline amr
