#pragma once

// How a level's work is spread, and whether to spread it anew. Work is counted in updates of a plain cell.

#include <optional>

#include "ashlar/mesh/layout.hpp"
#include "ashlar/mesh/layout/partition.hpp"

namespace ashlar::detail::inline amr {

/// A better share of the same tiles, if on the busiest rank it saves more over `steps` than the move costs. Collective.
std::optional<Region> share_worth_moving_to(const Layout& layout, const Tiling& tiling,
                                            const std::vector<TileCost>& extra, std::int64_t steps);

/// Whether the two have the same cells, in whatever boxes. Collective.
bool cover_alike(const Layout& a, const Layout& b);

}  // namespace ashlar::detail::inline amr
