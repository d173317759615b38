#pragma once

/// @file
/// A cut cell's value is the mean over its fluid, and so belongs at the fluid's centroid. These calls find the values
/// at other places, to second order where the field is smooth. They take fields on cells, and throw unless the layout
/// has a body, and so many ghost layers are filled as `reach` says, which is at least 1.

#include "ashlar/mesh/field.hpp"

namespace ashlar {

/// A copy that a stencil for whole cells can read as far as `reach`. It has the values at the cells' centres, and goes
/// on into the body. Collective.
[[nodiscard]] Field<double> values_at_centres(const Field<double>& field, int reach);

/// Sets the cut cells of `result`, a like field, to the values on their walls. It reads one layer of ghosts.
void extrapolate_to_wall(const Field<double>& field, Field<double>& result);

}  // namespace ashlar
