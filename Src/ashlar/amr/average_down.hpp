#pragma once

#include "ashlar/mesh/field.hpp"

namespace ashlar {

/// Sets each coarse point under the fine level to the mean of the fine points in its cell, face or edge, by their size;
/// a node takes the fine node's value. Integers take the largest of those values. The `averaging` of the fine field's
/// spec overrides both. Throws unless both have values, the same centring and components, and each fine box is whole
/// coarse cells. Collective.
template <FieldValue T>
void average_down(const Field<T>& fine, Field<T>& coarse);

}  // namespace ashlar
