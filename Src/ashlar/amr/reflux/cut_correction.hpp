#pragma once

#include <span>

#include "ashlar/mesh/field.hpp"

namespace ashlar::detail::inline amr {

/// Adds a flux correction to the first of some levels that a body cuts. `mismatch` has a layer of ghosts, and is what
/// whole cells would gain. A small cell shares its gain with its neighbours, which may lie on the finer levels.
/// Collective.
void add_beside_body(Field<double>& mismatch, std::span<Field<double>* const> levels);

}  // namespace ashlar::detail::inline amr
