#pragma once

#include "ashlar/sim/loop/tagger.hpp"
#include "ashlar/sim/records/history.hpp"

namespace ashlar::detail::inline sim {

/// Reads `derive.<name>`, `record.<name>.<measure>` and `tag.where`, once the program has declared its fields, and adds
/// what they ask for.
void read_formula_keys(Inputs& inputs, const Hierarchy& hierarchy, DeclaredFields& fields, History& history,
                       Tagger& rules);

}  // namespace ashlar::detail::inline sim
