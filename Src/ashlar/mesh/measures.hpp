#pragma once

/// @file
/// Ready reductions of one component over the valid points, with the guarantees of `reduce_sum`. None is weighted by
/// the cell volume. All are collective. They throw if a field lacks values or that component.

#include <optional>

#include "ashlar/mesh/field.hpp"

namespace ashlar {

/// As the `component` of the sums, extremes and norms here: all of them together.
inline constexpr int all_components = -2;

/// Exact, and rounded once.
template <FieldValue T>
double sum(const Field<T>& field, int component = 0);

/// NaN if any value is.
template <FieldValue T>
double minimum(const Field<T>& field, int component = 0);

/// NaN if any value is.
template <FieldValue T>
double maximum(const Field<T>& field, int component = 0);

/// The sum of the products, each rounded to a double. Throws unless the two have one layout and centring.
template <FieldValue T>
double dot(const Field<T>& a, const Field<T>& b, int component = 0);

/// The sum of the magnitudes.
template <FieldValue T>
double norm_1(const Field<T>& field, int component = 0);

/// The square root of the sum of the squares.
template <FieldValue T>
double norm_2(const Field<T>& field, int component = 0);

/// The largest magnitude.
template <FieldValue T>
double norm_max(const Field<T>& field, int component = 0);

/// A hash of all components' valid values with their indices and `level`. Digests of levels add up.
template <FieldValue T>
std::uint64_t digest(const Field<T>& field, int level = 0);

/// Where a value is in a field.
struct FieldPoint {
    Index point;
    int component;
};

/// The first NaN or infinity, in order of component, z, y and x; nothing if there is none.
template <FieldValue T>
std::optional<FieldPoint> first_non_finite(const Field<T>& field);

}  // namespace ashlar
