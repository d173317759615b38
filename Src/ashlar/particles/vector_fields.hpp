#pragma once

#include "ashlar/amr/face_vector.hpp"
#include "ashlar/particles/kernel/field_argument.hpp"

namespace ashlar {

/// The three components of a vector, each a field of doubles with one value and its own centring: `{ex, ey, ez}`, a
/// FaceVector or an EdgeVector. It refers to them, so make it in the call. `T` is const unless they are added to.
template <class T>
struct VectorFields {
    /// Each is a Field or an AmrField.
    VectorFields(detail::FieldArgument<T> x, detail::FieldArgument<T> y, detail::FieldArgument<T> z) : parts{x, y, z} {}
    VectorFields(const FaceVector& faces) : VectorFields(faces[0], faces[1], faces[2]) {}
    VectorFields(std::conditional_t<std::is_const_v<T>, const EdgeVector, EdgeVector>& edges)
        : VectorFields(edges[0], edges[1], edges[2]) {}

    /// @cond LIBRARY
    std::array<detail::FieldArgument<T>, 3> parts;
    /// @endcond
};

}  // namespace ashlar
