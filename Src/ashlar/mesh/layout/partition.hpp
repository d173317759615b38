#pragma once

// The partition among the ranks: work is ordered along a Morton curve, and the curve is cut into stretches of equal
// cost.

#include "ashlar/comm/communicator.hpp"
#include "ashlar/geometry/region.hpp"
#include "ashlar/geometry/tiling.hpp"

namespace ashlar::detail::inline mesh {

/// About as many tiles of each rank tell all the others where on the curve its work lies.
inline constexpr int samples_per_rank = 16;

struct Share {
    Region tiles;
    std::int64_t extra_cost = 0;  ///< of them all
};

/// This rank's share of the union of all ranks' `tiles`. No rank ever holds much more than what it gave and what it
/// gets. Any rank may name `extra` costs, of any tiles. Collective.
Share partition_tiles(const Communicator& ranks, const Tiling& tiling, const Region& tiles,
                      const std::vector<TileCost>& extra = {});

/// This rank's share of `boxes` of tiles that all ranks know. Collective.
Region partition_known_tiles(const Communicator& ranks, const Tiling& tiling, const std::vector<Box>& boxes);

/// An owner for each of `boxes`, which lie in the domain.
std::vector<int> partition_boxes(int rank_count, const Geometry& geometry, const std::vector<Box>& boxes);

}  // namespace ashlar::detail::inline mesh
