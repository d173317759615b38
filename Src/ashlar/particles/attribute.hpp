#pragma once

#include <cstdint>
#include <string>

#include "ashlar/mesh/field.hpp"

namespace ashlar {

/// Names one value that each particle has. `Species::add_attribute` gives it, and kernels capture it. It also serves
/// another species that was given the same attributes in the same order.
template <FieldValue T = double>
struct Attribute {
    /// @cond LIBRARY
    int number = -1;
    std::uint32_t tag = 0;  ///< a hash of its name and type
    /// @endcond
};

/// Marks an attribute as the component of a vector, which a reflecting wall across `axis` reverses.
struct Along {
    int axis = -1;  ///< -1 for a scalar
};

/// The type of a stored value: double, float or int.
enum class ValueType : std::uint8_t { float64, float32, int32 };

/// What a species or a file says of an attribute.
struct AttributeSpec {
    std::string name;
    ValueType type;
    Along along;
    /// @cond LIBRARY
    std::uint32_t tag;
    /// @endcond
};

namespace detail {

template <FieldValue T>
inline constexpr ValueType value_type_of = std::is_same_v<T, double>  ? ValueType::float64
                                           : std::is_same_v<T, float> ? ValueType::float32
                                                                      : ValueType::int32;

std::uint32_t attribute_tag(const std::string& name, ValueType type);

/// Throws unless `number` and `tag` are those of one of `attributes`.
void require_attribute(const std::vector<AttributeSpec>& attributes, int number, std::uint32_t tag);

}  // namespace detail
}  // namespace ashlar
