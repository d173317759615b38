#include "ashlar/base/support/names.hpp"

#include <algorithm>

#include "ashlar/base/support/fail.hpp"

namespace ashlar::detail::inline base {

bool is_identifier_character(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

std::string identifier_of(std::string_view name) {
    std::string identifier;
    bool has_gap = false;
    const auto append = [&](std::string_view part) {
        if (has_gap && !identifier.empty() && part != "_") identifier += '_';
        identifier += part;
    };
    for (std::size_t n = 0; n < name.size(); ++n) {
        const char c = name[n];
        if (is_identifier_character(c)) {
            append(name.substr(n, 1));
            has_gap = false;
            continue;
        }
        has_gap = true;
        // Signs tell ions and excited states apart. A hyphen between words does not.
        const bool is_hyphen = c == '-' && n > 0 && n + 1 < name.size() && is_identifier_character(name[n + 1]);
        if (c == '+' || c == '*' || (c == '-' && !is_hyphen)) append(c == '+' ? "plus" : c == '*' ? "star" : "minus");
    }
    return identifier.empty() || (identifier[0] >= '0' && identifier[0] <= '9') ? '_' + identifier : identifier;
}

void validate_name(const std::string& name) {
    constexpr std::size_t longest_name = 255;  // of a folder
    const auto plain = [](char c) {
        return is_identifier_character(c) || std::string_view(".-+*()[]").find(c) != std::string_view::npos;
    };
    // A spreadsheet would take such a name for a formula.
    const bool is_formula = name.find_first_of("+-") == 0 && name.find_first_of("+*()[]") != std::string::npos;
    if (name.empty() || name == "." || name.size() > longest_name || !std::ranges::all_of(name, plain) || is_formula)
        fail(
            "'{}' cannot name a field, component, species, attribute or value; "
            "use letters, digits and _ . - + * ( ) [ ], at most {} of them, and no sign at the start",
            name, longest_name);
}

}  // namespace ashlar::detail::inline base
