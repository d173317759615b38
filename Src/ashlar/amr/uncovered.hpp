#pragma once

#include "ashlar/amr/hierarchy.hpp"
#include "ashlar/mesh/field.hpp"

namespace ashlar {

/// 1 in the cells of a level that no finer one covers, and 0 in the others.
Field<int> uncovered_cells(const Hierarchy& hierarchy, int level);

}  // namespace ashlar
