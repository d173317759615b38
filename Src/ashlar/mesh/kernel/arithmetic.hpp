#pragma once

// The library's kernels that set, copy and combine values.

#include "ashlar/device/launch/work_list.hpp"
#include "ashlar/mesh/field.hpp"
#include "ashlar/mesh/layout/component_map.hpp"

namespace ashlar::detail::inline mesh {

/// Sets all components at the listed points, whose items are local boxes. The list may be packed. It does not mark the
/// field as written.
template <FieldValue T, class List>
void set_points(const List& points, Field<T>& field, std::type_identity_t<T> value, const char* label = "set values");

/// Copies the listed points, whose items are slots of both arrays.
template <std::floating_point T, class List>
void copy_points(const char* label, const List& points, const Views<const T>& from, const Views<T>& to,
                 ComponentMap components = {});

/// `result = a x + b y` at the valid points. `result` may be an operand too. Throws unless all are on one layout, and
/// the operands have values.
template <std::floating_point T, std::floating_point U>
void combine(const char* label, Field<T>& result, double a, const Field<T>& x, double b, const Field<U>& y);

}  // namespace ashlar::detail::inline mesh
