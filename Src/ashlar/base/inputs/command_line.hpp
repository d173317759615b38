#pragma once

#include <string>
#include <vector>

#include "ashlar/base/inputs/syntax.hpp"

namespace ashlar::detail::inline base {

/// The settings in `CommandLine::settings`, in order; a key may recur. Each word is one whole argument, because
/// only the key's type tells whether "my run" is one value or two. `output.dir=` has one empty word.
std::vector<Setting> parse_arguments(const std::vector<std::string>& arguments);

}  // namespace ashlar::detail::inline base
