#pragma once

#include "ashlar/io/picture/slice.hpp"

namespace ashlar::detail::inline io {

/// Adds the particles within half a cell of level 0 of the slice. Of very many, it takes a sample by identifier.
/// Collective.
void add_dots(Slice& slice, const Species& species);

}  // namespace ashlar::detail::inline io
