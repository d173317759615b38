#pragma once

#include <memory>

#include "ashlar/bodies/shapes/shape.hpp"

namespace ashlar::detail::inline bodies {

/// Their union, or else their intersection.
std::shared_ptr<const BodyShape> combine_shapes(bool is_union, const std::shared_ptr<const BodyShape>& a,
                                                const std::shared_ptr<const BodyShape>& b);

}  // namespace ashlar::detail::inline bodies
