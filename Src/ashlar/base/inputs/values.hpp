#pragma once

// From words to typed values, and back.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ashlar/base/expression/expression.hpp"
#include "ashlar/base/inputs.hpp"
#include "ashlar/base/inputs/syntax.hpp"

namespace ashlar::detail::inline base {

/// Stands for a default that is no value at all, such as infinity or an empty list.
inline constexpr std::string_view none = "none";

/// Whether the whole of `setting` is the word `none`, unquoted.
bool is_none(const Setting& setting);

bool accepts(Range range, double value);
bool accepts(Count count, std::size_t size);

/// The values of `setting`; it is refused if they are of the wrong kind, count or range. Numbers may use `names`.
template <class T>
std::vector<T> parse_values(const Setting& setting, Count count, Range range, const Definitions& names);

/// All the words of `setting` as one text, since a formula needs no quotes around its spaces.
std::string formula_in(const Setting& setting);

/// `values` as words that `parse_values` reads back exactly.
template <class T>
std::string format_values(const std::vector<T>& values);

/// `path` with its `~` and variables replaced from `environment`, which is as `process_environment` gives it.
std::string expand_path(std::string_view path, std::string_view environment);

/// `path` as a word that reads back, and expands, to the same path.
std::string format_path(std::string_view path);

}  // namespace ashlar::detail::inline base
