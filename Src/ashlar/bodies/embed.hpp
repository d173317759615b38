#pragma once

/// @file
/// Putting a body into a mesh, which is Cartesian in 2D or 3D, or r-z, and not graded. Each call throws for another
/// mesh, and where the body's function is NaN. All are collective. With no body they change nothing.

#include "ashlar/amr/hierarchy.hpp"
#include "ashlar/bodies/body.hpp"

namespace ashlar {

/// The body cuts each level that the hierarchy makes. It is resolved as on `max_level`, whether or not that exists
/// there, so all levels have the same volumes. Throws if the hierarchy is built, or has a body already.
void embed(const Body& body, const Hierarchy& hierarchy);

/// A new layout with the same boxes, which the body cuts.
[[nodiscard]] Layout embed(const Body& body, const Layout& layout);

/// The same for nested layouts, coarsest first, as a solve takes them.
[[nodiscard]] std::vector<Layout> embed(const Body& body, const std::vector<Layout>& levels);

}  // namespace ashlar
