#pragma once

// Validation of the sizes and names in a file's header, for all formats. Docs/limits.md lists the limits.

#include <string_view>

#include "ashlar/amr/hierarchy.hpp"
#include "ashlar/base/support/limits.hpp"

namespace ashlar::detail::inline io {

inline constexpr int most_stored_boxes = 1 << 26;  // of a level
inline constexpr int most_stored_components = 1 << 20;
inline constexpr int most_stored_ghosts = 1 << 10;
inline constexpr std::size_t longest_stored_name = 1024;

/// Returns `value`, or throws unless it is from `lowest` to `highest`.
std::int64_t validated(std::string_view what, std::int64_t value, std::int64_t lowest, std::int64_t highest);

/// Whether it is short, and has nothing that would upset a terminal or cut a path short.
bool is_sound_name(std::string_view name);

/// The number of points, or 2^62 if there are more, which no file has room for.
std::int64_t capped_size(const Box& points);

/// Appends `level`, with the corners of those before it. Throws unless it refines the last of them, and has disjoint
/// boxes within its domain. Returns the tree of those.
BoxTree append_level(std::vector<StoredLevel>& levels, StoredLevel level);

}  // namespace ashlar::detail::inline io
