#pragma once

#include "ashlar/io/slice.hpp"

namespace ashlar::detail {

/// Adds the particles within half a cell of level 0 of the slice. Of very many, it takes a sample by identifier.
/// Collective.
void add_dots(Slice& slice, const Species& species);

}  // namespace ashlar::detail
