#pragma once

// The keys that a program has read, and the texts made from them.

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ashlar::detail::inline base {

struct Key {
    std::string name;
    std::string meaning;
    std::string fallback;  ///< the default, as help shows it
    std::string value;     ///< the value used, as a file holds it
    bool is_set = false;   ///< by the file or the command line
};

std::string format_help(std::string_view program, const std::vector<Key>& keys);

/// An inputs file that sets each of `keys` to its value.
std::string format_settings(const std::vector<Key>& keys);

/// The reverse: by key, each value as it is written, with the keys that are commented out as `none`. Other lines are
/// passed over, since a program with its own time loop may have saved any text.
std::map<std::string, std::string> saved_values(std::string_view settings);

/// The candidate nearest to `name`, if one is near enough to be what was meant.
std::optional<std::string_view> nearest(std::string_view name, const std::vector<std::string_view>& candidates);

}  // namespace ashlar::detail::inline base
