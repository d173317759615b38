#pragma once

#include "ashlar/amr/hierarchy.hpp"
#include "ashlar/mesh/field.hpp"

namespace ashlar::detail::inline amr {

/// The share of each cell that counts in an integral: none under a finer level, and otherwise that of its fluid. With a
/// body, three more components lead from the cell's centre to the fluid's.
Field<double> open_fractions(const Hierarchy& hierarchy, int level);

}  // namespace ashlar::detail::inline amr
