#pragma once

#include "ashlar/geometry/tiling.hpp"
#include "ashlar/mesh/field.hpp"

namespace ashlar::detail::inline amr {

/// Appends the sum of the first component over each of this rank's tiles. A value that is negative or NaN counts as
/// zero. Involves no other rank.
template <FieldValue T>
void add_field_costs(const Field<T>& field, const Tiling& tiling, std::vector<TileCost>& costs);

}  // namespace ashlar::detail::inline amr
