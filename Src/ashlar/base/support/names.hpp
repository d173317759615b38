#pragma once

#include <string>
#include <string_view>

namespace ashlar::detail::inline base {

/// Throws unless `name` can go into a file's header as it is.
void validate_name(const std::string& name);

/// A letter or a digit of ASCII, or `_`.
bool is_identifier_character(char c);

/// `name` in such characters alone, as formulas and the headers of CSV files have it: `Y(H+)` gives `Y_H_plus`.
std::string identifier_of(std::string_view name);

}  // namespace ashlar::detail::inline base
