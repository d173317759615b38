#pragma once

#include "ashlar/mesh/field.hpp"

// Passes over the cells of a field that are not whole. With no body they do nothing.

namespace ashlar::detail::inline mesh {

/// Sets the covered cells.
template <class T>
void set_in_body(Field<T>& cells, std::type_identity_t<T> value);

/// Multiplies each value by its cell's fraction, or divides it. Covered cells become zero, even from NaN.
void weigh_by_fractions(Field<double>& cells, bool divides = false);

}  // namespace ashlar::detail::inline mesh
