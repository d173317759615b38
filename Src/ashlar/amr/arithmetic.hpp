#pragma once

/// @file
/// The arithmetic of fields, on each level of AmrFields of one hierarchy.

#include "ashlar/amr/amr_field.hpp"
#include "ashlar/mesh/arithmetic.hpp"
#include "ashlar/mesh/assign.hpp"

namespace ashlar {

/// `result = a x + b y`
template <std::floating_point T>
void linear_combination(AmrField<T>& result, double a, const AmrField<T>& x, double b, const AmrField<T>& y) {
    for (const Level& level : result.hierarchy().levels()) linear_combination(result[level], a, x[level], b, y[level]);
}

/// `y += a x`
template <std::floating_point T>
void axpy(AmrField<T>& y, double a, const AmrField<T>& x) {
    for (const Level& level : y.hierarchy().levels()) axpy(y[level], a, x[level]);
}

/// `x = factor x + constant`
template <std::floating_point T>
void rescale(AmrField<T>& x, double factor, double constant = 0) {
    for (const Level& level : x.hierarchy().levels()) rescale(x[level], factor, constant);
}

/// `result = x y`
template <std::floating_point T>
void multiply(AmrField<T>& result, const AmrField<T>& x, const AmrField<T>& y) {
    for (const Level& level : result.hierarchy().levels()) multiply(result[level], x[level], y[level]);
}

/// `result = x / y`
template <std::floating_point T>
void divide(AmrField<T>& result, const AmrField<T>& x, const AmrField<T>& y) {
    for (const Level& level : result.hierarchy().levels()) divide(result[level], x[level], y[level]);
}

/// Sets all components at all points.
template <FieldValue T>
void fill(AmrField<T>& field, std::type_identity_t<T> value) {
    for (const Level& level : field.hierarchy().levels()) fill(field[level], value);
}

/// Copies the valid points. Collective.
template <FieldValue T>
void copy(const AmrField<T>& from, AmrField<T>& to) {
    for (const Level& level : from.hierarchy().levels()) copy(from[level], to[level]);
}

}  // namespace ashlar
