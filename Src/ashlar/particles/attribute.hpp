#pragma once

#include <cstdint>
#include <string>

#include "ashlar/mesh/field.hpp"

namespace ashlar {

/// Names one value that each particle has. `Species::add_attribute` gives it, and kernels capture it. It also serves
/// another species that has one of the same name and type at the same place in its list. The rest refuse it.
template <FieldValue T = double>
struct Attribute {
    /// @cond LIBRARY
    int number = -1;
    std::uint32_t tag = 0;  ///< a hash of its name and type, of 31 bits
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

/// Lets `refuse_attribute` name it.
void remember_name(const AttributeSpec& attribute);

/// Whether `number` and `tag` are those of one of `attributes`.
inline bool has_attribute(const std::vector<AttributeSpec>& attributes, int number, std::uint32_t tag) {
    return number >= 0 && number < std::ssize(attributes) && attributes[number].tag == tag;
}

/// Throws, saying that `user`, such as a kernel, used an attribute with particles that do not have it.
[[noreturn]] void refuse_attribute(const std::string& user, std::uint32_t tag);

}  // namespace detail
}  // namespace ashlar
