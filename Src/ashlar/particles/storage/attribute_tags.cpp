#include "ashlar/particles/storage/attribute_tags.hpp"

#include <map>
#include <mutex>

#include "ashlar/base/hash.hpp"
#include "ashlar/base/support/fail.hpp"

namespace ashlar::detail::inline particles {
namespace {

// An Attribute holds only the hash of its name, so that kernels can capture it. Errors look the name up here.
struct AttributeNames {
    std::mutex mutex;
    std::map<std::uint32_t, std::string> by_tag;
};

AttributeNames& attribute_names() {
    static AttributeNames names;
    return names;
}

}  // namespace

std::uint32_t attribute_tag(const std::string& name, ValueType type) {
    auto hash = std::uint64_t(type);
    for (const char letter : name) hash = mix_bits(hash) + letter;
    return std::uint32_t(mix_bits(hash) >> 33);
}

void remember_name(const AttributeSpec& attribute) {
    const std::scoped_lock lock(attribute_names().mutex);
    attribute_names().by_tag[attribute.tag] = attribute.name;
}

void refuse_attribute(const std::string& user, std::uint32_t tag) {
    const std::scoped_lock lock(attribute_names().mutex);
    const auto found = attribute_names().by_tag.find(tag);
    fail("{} used {} with particles that do not have it; use the one that their own species' add_attribute() returned",
         user,
         found == attribute_names().by_tag.end() ? "an attribute that was never set"
                                                 : "the attribute '" + found->second + "' of another species");
}

}  // namespace ashlar::detail::inline particles
