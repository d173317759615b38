#pragma once

// A tag is a hash of an attribute's name and type, by which one of another species is found out.

#include "ashlar/particles/attribute.hpp"

namespace ashlar::detail::inline particles {

std::uint32_t attribute_tag(const std::string& name, ValueType type);

/// Lets `refuse_attribute` name it.
void remember_name(const AttributeSpec& attribute);

/// Whether `number` and `tag` are those of one of `attributes`.
inline bool has_attribute(const std::vector<AttributeSpec>& attributes, int number, std::uint32_t tag) {
    return number >= 0 && number < std::ssize(attributes) && attributes[number].tag == tag;
}

/// Throws, saying that `user`, such as a kernel, used an attribute with particles that do not have it.
[[noreturn]] void refuse_attribute(const std::string& user, std::uint32_t tag);

}  // namespace ashlar::detail::inline particles
