#pragma once

#include "ashlar/mesh/field.hpp"

namespace ashlar {

/// Sets all components at all points. The ghosts get the value too, but still count as stale.
template <FieldValue T>
void fill(Field<T>& field, std::type_identity_t<T> value);

/// Copies the valid points that both fields have; `to` keeps its other points. The layouts may differ. Throws if the
/// runtimes, domains, centrings or numbers of components do, or `from` has no values. Collective.
template <FieldValue T>
void copy(const Field<T>& from, Field<T>& to);

/// For a subfield that is made in the call.
template <FieldValue T>
void fill(Field<T>&& subfield, std::type_identity_t<T> value) {
    fill(subfield, value);
}

/// The same.
template <FieldValue T>
void copy(const Field<T>& from, Field<T>&& subfield) {
    copy(from, subfield);
}

}  // namespace ashlar
