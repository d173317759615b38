#pragma once

#include "ashlar/mesh/field.hpp"

namespace ashlar {

/// Fills all ghosts, edges and corners included: from other boxes, around periodic sides, and beyond walls by the
/// field's boundaries at `time`. It synchronises shared points too. Ghosts that no box covers, as around a refined
/// level, stay as they are; `AmrField::fill_ghosts` fills those as well. Collective.
template <FieldValue T>
void fill_ghosts(Field<T>& field, double time = 0);

/// Gives all copies of a face, edge or node, periodic images included, the value that its owner holds. Collective.
template <FieldValue T>
void synchronise(Field<T>& field);

}  // namespace ashlar
