#pragma once

// Ready reductions of one component over the valid points, with the guarantees of reduce.hpp. None is weighted by
// the cell volume. All are collective.

#include <optional>

#include "ashlar/mesh/field.hpp"

namespace ashlar {

template <FieldValue T>
double sum(const Field<T>& field, int component = 0);

template <FieldValue T>
double minimum(const Field<T>& field, int component = 0);

template <FieldValue T>
double maximum(const Field<T>& field, int component = 0);

/// The sum of the products, each rounded to a double.
template <FieldValue T>
double dot(const Field<T>& a, const Field<T>& b, int component = 0);

template <FieldValue T>
double norm_1(const Field<T>& field, int component = 0);

template <FieldValue T>
double norm_2(const Field<T>& field, int component = 0);

template <FieldValue T>
double norm_max(const Field<T>& field, int component = 0);

/// A hash of all components' valid values with their indices and `level`. Digests of levels add up.
template <FieldValue T>
std::uint64_t digest(const Field<T>& field, int level = 0);

struct FieldPoint {
    Index point;
    int component;
};

/// The first NaN or infinity, in order of component, z, y and x.
template <FieldValue T>
std::optional<FieldPoint> first_non_finite(const Field<T>& field);

}  // namespace ashlar
