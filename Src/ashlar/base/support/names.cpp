#include "ashlar/base/support/names.hpp"

#include <algorithm>

#include "ashlar/base/support/fail.hpp"

namespace ashlar::detail::inline base {

void validate_name(const std::string& name) {
    constexpr std::size_t longest_name = 255;  // of a folder
    const auto plain = [](char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '.' ||
               c == '-';
    };
    if (name.empty() || name == "." || name.size() > longest_name || !std::ranges::all_of(name, plain))
        fail(
            "'{}' cannot name a field, component, species, attribute or value; use letters, digits, '_', '.' and '-', "
            "at most {} of them",
            name, longest_name);
}

}  // namespace ashlar::detail::inline base
