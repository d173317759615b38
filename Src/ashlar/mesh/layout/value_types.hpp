#pragma once

// The one list of the types that fields hold, in each form that the library needs.

#include <variant>

#include "ashlar/mesh/value_type.hpp"

namespace ashlar::detail::inline mesh {

template <FieldValue T>
inline constexpr ValueType value_type_of = std::same_as<T, double>  ? ValueType::float64
                                           : std::same_as<T, float> ? ValueType::float32
                                                                    : ValueType::int32;

/// A pointer to an `Of<T>`, such as a Field or an AmrField, for any of those types.
template <template <FieldValue> class Of>
using AnyOf = std::variant<Of<double>*, Of<float>*, Of<int>*>;

/// Calls `use` with a zero of that type.
template <class Use>
auto with_type(ValueType type, const Use& use) {
    if (type == ValueType::int32) return use(0);
    return type == ValueType::float32 ? use(0.0F) : use(0.0);
}

inline std::int64_t bytes_of(ValueType type) { return type == ValueType::float64 ? 8 : 4; }

}  // namespace ashlar::detail::inline mesh

/// Repeats `X(type)` for the types that fields hold, to instantiate the library's templates once.
#define ASHLAR_FOR_EACH_FIELD_VALUE(X) X(double) X(float) X(int)
