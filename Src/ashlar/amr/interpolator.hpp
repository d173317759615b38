#pragma once

#include "ashlar/amr/operators/refinement.hpp"

namespace ashlar {

/// For `FieldSpec::interpolator`: fine points get what `kernel(Child child, View<const T> coarse)` returns. It is
/// called for each component, which is the one that `coarse(point)` reads. It may read coarse points up to `reach` from
/// the parent. Throws unless `reach` is from 0 to 16. `T` must be the field's type, or else interpolating throws.
///
/// A kernel `(Children children, View<const T> coarse, View<T> fine)` is called once for each coarse point instead, and
/// writes all components of those children itself.
template <FieldValue T = double, class Kernel>
std::shared_ptr<const detail::Interpolator> interpolator(int reach, const Kernel& kernel) {
    detail::require_captures_by_value<Kernel>();
    return std::make_shared<detail::TypedInterpolator<T, Kernel>>(reach, kernel);
}

}  // namespace ashlar
