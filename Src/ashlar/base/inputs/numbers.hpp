#pragma once

// From words to numbers, which may be written as arithmetic.

#include "ashlar/base/expression/parser.hpp"
#include "ashlar/base/inputs.hpp"
#include "ashlar/base/inputs/syntax.hpp"

namespace ashlar::detail::inline base {

/// One word for each number. Words are joined within brackets and around an operator, so that `2 * pi` and `1 - 3` are
/// one number each, while `1 -3` stays two.
std::vector<Word> join_arithmetic(const std::vector<Word>& words);

/// `parser` offers no variables. Refuses all but a finite `T` within `range`.
template <class T>
T parse_number(std::string_view word, Range range, const InputsPlace& place, Parser& parser);

/// Whether it has a colon, or is two whole numbers joined by a hyphen.
bool is_clock_time(std::string_view word);

/// The seconds in `hours:minutes:seconds`, or in `days-hours[:minutes[:seconds]]`, as batch systems write them.
double parse_clock_time(std::string_view word, const InputsPlace& place);

}  // namespace ashlar::detail::inline base
