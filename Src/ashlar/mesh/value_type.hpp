#pragma once

#include <concepts>
#include <cstdint>

namespace ashlar {

/// What fields and attributes can hold: double, float or int.
template <class T>
concept FieldValue = std::same_as<T, double> || std::same_as<T, float> || std::same_as<T, int>;

/// The type of a stored value: double, float or int.
enum class ValueType : std::uint8_t { float64, float32, int32 };

}  // namespace ashlar
