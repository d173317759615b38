#pragma once

/// @file
/// Arithmetic on all components of fields of reals, at their valid points. A result may be an operand too. Each call
/// throws unless its fields have one layout and centring, as many components, and values where they are read. None
/// involves another rank.

#include "ashlar/mesh/field.hpp"

namespace ashlar {

/// `result = a x + b y`
template <std::floating_point T>
void linear_combination(Field<T>& result, double a, const Field<T>& x, double b, const Field<T>& y);

/// `y += a x`
template <std::floating_point T>
void axpy(Field<T>& y, double a, const Field<T>& x) {
    linear_combination(y, 1, y, a, x);
}

/// `x = factor x + constant`
template <std::floating_point T>
void rescale(Field<T>& x, double factor, double constant = 0);

/// `result = x y`, point by point. `y` may have a single component, which then serves for all.
template <std::floating_point T>
void multiply(Field<T>& result, const Field<T>& x, const Field<T>& y);

/// The same for `result = x / y`.
template <std::floating_point T>
void divide(Field<T>& result, const Field<T>& x, const Field<T>& y);

/// @cond LIBRARY
// Each also takes as its result a subfield that is made in the call.
template <std::floating_point T>
void linear_combination(Field<T>&& result, double a, const Field<T>& x, double b, const Field<T>& y) {
    linear_combination(result, a, x, b, y);
}
template <std::floating_point T>
void axpy(Field<T>&& y, double a, const Field<T>& x) {
    axpy(y, a, x);
}
template <std::floating_point T>
void rescale(Field<T>&& x, double factor, double constant = 0) {
    rescale(x, factor, constant);
}
template <std::floating_point T>
void multiply(Field<T>&& result, const Field<T>& x, const Field<T>& y) {
    multiply(result, x, y);
}
template <std::floating_point T>
void divide(Field<T>&& result, const Field<T>& x, const Field<T>& y) {
    divide(result, x, y);
}
/// @endcond

}  // namespace ashlar
