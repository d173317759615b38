#pragma once

#include <optional>

#include "ashlar/geometry/geometry.hpp"

namespace ashlar {

/// @cond LIBRARY
/// The ratio between the cells of two levels; nothing unless `fine` is a refinement of `coarse`.
std::optional<Index> find_ratio(const Geometry& coarse, const Geometry& fine);
/// @endcond

/// The same, but it throws in place of giving nothing.
Index ratio_between(const Geometry& coarse, const Geometry& fine);

}  // namespace ashlar
