#pragma once

#include <string>
#include <vector>

namespace ashlar::detail::inline io {

/// The first line of a CSV file. Each name becomes an identifier that no earlier column has, so that no reader needs to
/// change it, and no spreadsheet takes it for a formula.
std::string csv_header(const std::vector<std::string>& names);

}  // namespace ashlar::detail::inline io
