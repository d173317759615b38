#pragma once

#include <vector>

#include "ashlar/multigrid/cycle/stencil.hpp"

namespace ashlar::detail::inline multigrid {

/// The ways in which the axes of a stencil's first component differ in strength, each at more than `share` of its
/// points. An entry says how much weaker than the strongest each axis is, in steps of a factor of the square root of 2.
/// The stencil must have its ghosts. Collective.
std::vector<Index> find_weaknesses(const Field<int>& stencil, double share);

}  // namespace ashlar::detail::inline multigrid
