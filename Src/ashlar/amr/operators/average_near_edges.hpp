#pragma once

#include "ashlar/mesh/field.hpp"

namespace ashlar::detail::inline amr {

/// `average_down` by count, for cells, of at least those within `depth` coarse cells of the edge of the fine level.
/// Which others it sets depends on the boxes. Collective.
void average_near_edges(const Field<double>& fine, Field<double>& coarse, Index depth);

}  // namespace ashlar::detail::inline amr
