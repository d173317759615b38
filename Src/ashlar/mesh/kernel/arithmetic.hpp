#pragma once

// The library's kernels that set, copy and combine values.

#include "ashlar/device/launch/work_list.hpp"
#include "ashlar/mesh/field.hpp"

namespace ashlar::detail::inline mesh {

/// Sets all components at the listed points, whose items are local boxes. It does not mark the field as written.
template <FieldValue T>
void set_points(const WorkList& points, Field<T>& field, std::type_identity_t<T> value,
                const char* label = "set values");

/// A run of components in one array, and where it goes in another.
struct ComponentMap {
    int count = 1;
    int first_from = 0;
    int first_to = 0;
};

/// Copies the listed points, whose items are slots of both arrays.
template <std::floating_point T>
void copy_points(const char* label, const WorkList& points, const Views<const T>& from, const Views<T>& to,
                 ComponentMap components = {});

/// `result = a x + b y` at the valid points. The components of `y` go with those of the other two from `first` on.
/// `result` may be an operand too. Throws unless all are on one layout, and the operands have values.
template <std::floating_point T, std::floating_point U>
void combine(const char* label, Field<T>& result, double a, const Field<T>& x, double b, const Field<U>& y,
             int first = 0);

}  // namespace ashlar::detail::inline mesh
