#pragma once

#include <string>

namespace ashlar::detail::inline io {

/// `name` as the heading of a column, such that it stays text: in its column, and in a spreadsheet too.
inline std::string csv_heading(const std::string& name) {
    const bool is_formula = name.find_first_of("=+-@\t\r") == 0;
    if (!is_formula && name.find_first_of(",\"\r\n") == std::string::npos) return name;
    std::string text = is_formula ? "\"'" : "\"";
    for (const char letter : name) text.append(letter == '"' ? 2 : 1, letter);
    return text + '"';
}

}  // namespace ashlar::detail::inline io
