#pragma once

/// @file
/// The measures and statistics of a field on cells over all levels, in which each place counts once, on the finest
/// level that has it. Sums are weighted by the volume of a cell, as an `integral` is. All are collective. They throw if
/// a field is not on cells, or lacks values or that component. `dot` and the norms take `all_components` too.

#include "ashlar/amr/amr_field.hpp"
#include "ashlar/mesh/measures.hpp"
#include "ashlar/mesh/statistics.hpp"

namespace ashlar {

/// The integral of the product. Throws unless the two are of one hierarchy.
template <FieldValue T>
double dot(const AmrField<T>& a, const AmrField<T>& b, int component = 0);

/// The integral of the magnitude.
template <FieldValue T>
double norm_1(const AmrField<T>& field, int component = 0);

/// The square root of the integral of the square.
template <FieldValue T>
double norm_2(const AmrField<T>& field, int component = 0);

/// The largest magnitude.
template <FieldValue T>
double norm_max(const AmrField<T>& field, int component = 0);

/// The value that `locate_minimum` finds.
template <FieldValue T>
double minimum(const AmrField<T>& field, int component = 0);

/// The same for the largest.
template <FieldValue T>
double maximum(const AmrField<T>& field, int component = 0);

/// Of equal values it takes that on the finest level.
template <FieldValue T>
Extreme locate_maximum(const AmrField<T>& field, int component = 0);

/// The same for the smallest.
template <FieldValue T>
Extreme locate_minimum(const AmrField<T>& field, int component = 0);

/// The volume in which the values lie in each interval.
template <FieldValue T>
std::vector<double> histogram(const AmrField<T>& field, const Intervals& values, int component = 0);

/// The mean by volume in each interval of the distance from `centre`. For plane means, take those of level 0.
template <FieldValue T>
std::vector<double> radial_means(const AmrField<T>& field, Point centre, const Intervals& radii, int component = 0);

}  // namespace ashlar
