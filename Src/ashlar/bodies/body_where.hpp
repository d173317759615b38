#pragma once

#include "ashlar/bodies/body.hpp"
#include "ashlar/bodies/shapes/implicit_shape.hpp"

namespace ashlar {

/// The body in which `function(Point)`, a kernel, is positive. What it captures must outlive the body.
///
/// Any function will do for a body that the cells of level 0 resolve. Thinner parts are found if the function rises
/// towards them as a distance does, or its square.
template <class Function>
Body body_where(const Function& function) {
    detail::require_captures_by_value<Function>();
    return Body(std::make_shared<detail::ImplicitShape<Function>>(function));
}

}  // namespace ashlar
