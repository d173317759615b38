#pragma once

#include <string>

#include "ashlar/bodies/surface/triangle.hpp"

namespace ashlar::detail::inline bodies {

/// Makes the triangles bound a volume: each edge is then run as often one way as the other. Throws, naming `path` and
/// the place, if they are open or enclose nothing.
void close_surface(std::vector<Triangle>& triangles, const std::string& path);

}  // namespace ashlar::detail::inline bodies
