#pragma once

// What to tell the user about settings that the program has not read.

#include "ashlar/base/inputs/syntax.hpp"

namespace ashlar::detail::inline base {

/// A line for each, with its counterpart if it is a key of AMReX's, or else the nearest of the `known` keys.
std::string list_unknown_keys(const std::vector<const Setting*>& unread, const std::vector<std::string_view>& known);

/// Further lines for the error that a required key is not set: a misspelling of it, and all keys of AMReX's.
std::string hints_at_missing_key(std::string_view missing, const std::vector<const Setting*>& unread);

}  // namespace ashlar::detail::inline base
