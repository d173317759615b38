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

/// What a species or a file says of an attribute.
struct AttributeSpec {
    std::string name;
    ValueType type;
    Along along;
    /// @cond LIBRARY
    std::uint32_t tag;
    /// @endcond
};

}  // namespace ashlar
