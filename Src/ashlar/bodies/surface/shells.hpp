#pragma once

#include "ashlar/bodies/surface/triangle.hpp"

namespace ashlar::detail::inline bodies {

/// Where the shells of a closed surface face different ways, as mirrored parts do, turns them all to face out of the
/// solid. One that faces against a larger shell, and lies within its bounds, is a cavity in that.
void orient_shells(std::vector<Triangle>& triangles);

}  // namespace ashlar::detail::inline bodies
