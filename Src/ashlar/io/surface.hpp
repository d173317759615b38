#pragma once

#include "ashlar/amr/hierarchy.hpp"

namespace ashlar {

/// Writes the walls of a hierarchy's body for ParaView, as VTK's PolyData: a flat polygon in each cut cell, or in 2D a
/// line, with its `body` and `level`. The name should end in `.vtp`. Its bytes do not depend on boxes or ranks, and it
/// appears whole or not at all. Throws if `path` exists. Collective.
void write_surface(const std::string& path, const Hierarchy& hierarchy);

}  // namespace ashlar
