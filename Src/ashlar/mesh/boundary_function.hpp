#pragma once

#include "ashlar/mesh/exchange/wall_functions.hpp"

namespace ashlar {

/// A boundary whose ghosts hold what `kernel(int i, int j, int k, Ghost ghost, View<const T> u)` returns. The kernel
/// may read `u` on the straight line from the wall to `ghost.mirror`; `u(point)` is the component `ghost.component`.
/// `T` must be the field's type, or else filling its ghosts throws.
///
/// Other Fields or AmrFields may come before the kernel, which then gets a view of each after `u`, to read on the same
/// line and at the ghost itself. They must outlive the boundary, and have at least as many ghosts, which are filled
/// first if they are stale. An AmrField supplies its old values while old values are being filled, and until the step
/// has written it. Where a finer level is interpolated beside such a wall, the coarse values beyond it are extrapolated
/// instead.
template <FieldValue T = double, class... FieldsThenKernel>
Boundary boundary_function(FieldsThenKernel&&... all) {
    static_assert(!(std::is_base_of_v<FieldBase, FieldsThenKernel> || ...),
                  "A boundary function refers to its fields for as long as it lives: keep a subfield in a variable.");
    return detail::with_kernel_first(
        []<class Kernel, class... Others>(const Kernel& kernel, const Others&... others) {
            detail::require_captures_by_value<Kernel>();
            return Boundary{Boundary::Kind::function,
                            {},
                            std::make_shared<detail::GhostFunction<T, Kernel, Others...>>(kernel, others...)};
        },
        all...);
}

/// A boundary that meets the WallCondition which `kernel(Wall wall)` returns. For the ghosts along an edge of the
/// domain it is also asked about places just past the wall's end. `T` is as for `boundary_function`.
template <FieldValue T = double, class Kernel>
Boundary wall_condition(const Kernel& kernel) {
    detail::require_captures_by_value<Kernel>();
    return {Boundary::Kind::varying, {}, std::make_shared<detail::VaryingCondition<T, Kernel>>(kernel)};
}

}  // namespace ashlar
