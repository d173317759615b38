#pragma once

// Who gets what: work is ordered along a Morton curve, and the curve is cut into stretches of equal cost.

#include "ashlar/comm/communicator.hpp"
#include "ashlar/mesh/region.hpp"
#include "ashlar/mesh/tiling.hpp"

namespace ashlar::detail {

/// This rank's share of the union of all ranks' `tiles`. No rank ever holds much more than what it gave and what it
/// gets. Any rank may name `extra` costs, of any tiles. Collective.
Region deal_tiles(const Communicator& ranks, const Tiling& tiling, const Region& tiles,
                  const std::vector<TileCost>& extra = {});

/// This rank's share of `boxes` of tiles that all ranks know. Collective.
Region deal_known_tiles(const Communicator& ranks, const Tiling& tiling, const std::vector<Box>& boxes);

/// An owner for each of `boxes`, which lie in the domain.
std::vector<int> deal_boxes(int rank_count, const Geometry& geometry, const std::vector<Box>& boxes);

}  // namespace ashlar::detail
