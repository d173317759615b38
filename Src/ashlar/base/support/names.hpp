#pragma once

#include <string>

namespace ashlar::detail::inline base {

/// Throws unless `name` can go into a file's header as it is.
void validate_name(const std::string& name);

}  // namespace ashlar::detail::inline base
