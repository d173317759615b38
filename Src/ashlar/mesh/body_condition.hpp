#pragma once

#include "ashlar/mesh/exchange/body_function.hpp"

namespace ashlar {

/// For `Boundaries::on_body`: a condition that varies over the wall. The kernel is
/// `(BodyWall wall, int component, double time) -> WallCondition`. A solve throws, with the place, if one is unsound.
template <class Kernel>
BodyCondition body_condition(const Kernel& kernel) {
    detail::require_captures_by_value<Kernel>();
    BodyCondition condition(neumann());
    condition.function = std::make_shared<detail::TypedBodyFunction<Kernel>>(kernel);
    return condition;
}

}  // namespace ashlar
