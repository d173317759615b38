#pragma once

#include "ashlar/mesh/field.hpp"

namespace ashlar::detail::inline mesh {

/// Calls `visit(const Field<T>&)` for the field's own T.
template <class Visit>
auto visit_field(const FieldBase& field, const Visit& visit) {
    return with_type(field.type(), [&]<class T>(T /*zero*/) { return visit(static_cast<const Field<T>&>(field)); });
}

}  // namespace ashlar::detail::inline mesh
