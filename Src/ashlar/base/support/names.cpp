#include "ashlar/base/support/names.hpp"

#include <algorithm>

#include "ashlar/base/support/fail.hpp"

namespace ashlar::detail::inline base {

void validate_name(const std::string& name) {
    constexpr std::size_t longest_name = 255;  // of a folder
    const auto plain = [](char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
               std::string_view("_.-+*()[]").find(c) != std::string_view::npos;
    };
    // In the history's header, a spreadsheet would take such a name for a formula.
    const bool is_formula = name.find_first_of("+-") == 0 && name.find_first_of("+*()[]") != std::string::npos;
    if (name.empty() || name == "." || name.size() > longest_name || !std::ranges::all_of(name, plain) || is_formula)
        fail(
            "'{}' cannot name a field, component, species, attribute or value; "
            "use letters, digits and _ . - + * ( ) [ ], at most {} of them, and no sign at the start",
            name, longest_name);
}

}  // namespace ashlar::detail::inline base
