#pragma once

#include "ashlar/amr/operators/own_averaging.hpp"
#include "ashlar/mesh/value_type.hpp"

namespace ashlar {

/// For `FieldSpec::averaging`: `kernel(Children children, View<const T> fine, View<T> coarse)` writes all components of
/// `children.parent` from those of the children. `T` must be the field's type, or else averaging down throws.
template <FieldValue T = double, class Kernel>
std::shared_ptr<const detail::AveragingRule> averaging_rule(const Kernel& kernel) {
    detail::require_captures_by_value<Kernel>();
    return std::make_shared<detail::KernelAveragingRule<T, Kernel>>(kernel);
}

}  // namespace ashlar
