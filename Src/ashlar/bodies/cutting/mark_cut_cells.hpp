#pragma once

#include "ashlar/mesh/field.hpp"

namespace ashlar::detail::inline bodies {

/// `tag_cut_cells`, for the marks of some Tags.
void mark_cut_cells(Field<int>& marks, bool only_if_altered);

}  // namespace ashlar::detail::inline bodies
