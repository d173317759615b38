#pragma once

#include <string>

namespace ashlar::detail::inline base {

/// "1.5 GiB"
std::string bytes_text(double bytes);

/// "12.3 M"
std::string count_text(double count);

/// "4.2 s", "3 min 05 s", "2 h 10 min"
std::string duration_text(double seconds);

}  // namespace ashlar::detail::inline base
