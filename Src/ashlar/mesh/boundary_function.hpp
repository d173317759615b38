#pragma once

#include "ashlar/mesh/exchange/wall_functions.hpp"

namespace ashlar {

/// A boundary whose ghosts hold what `kernel(int i, int j, int k, Ghost ghost, View<const T> u)` returns. The kernel
/// may read `u` on the straight line from the wall to `ghost.mirror`; `u(point)` is the component `ghost.component`.
/// `T` must be the field's type, or else filling its ghosts throws.
template <FieldValue T = double, class Kernel>
Boundary boundary_function(const Kernel& kernel) {
    detail::require_captures_by_value<Kernel>();
    return {Boundary::Kind::function, {}, std::make_shared<detail::TypedBoundaryFunction<T, Kernel>>(kernel)};
}

/// A boundary that meets the WallCondition which `kernel(Wall wall)` returns. For the ghosts along an edge of the
/// domain it is also asked about places just past the wall's end. `T` is as for `boundary_function`.
template <FieldValue T = double, class Kernel>
Boundary wall_condition(const Kernel& kernel) {
    detail::require_captures_by_value<Kernel>();
    return {Boundary::Kind::varying, {}, std::make_shared<detail::TypedBoundaryFunction<T, Kernel>>(kernel)};
}

}  // namespace ashlar
