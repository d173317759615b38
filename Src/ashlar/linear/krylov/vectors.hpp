#pragma once

// Vectors over several levels, and their arithmetic. A result may be an operand too.

#include "ashlar/mesh/field.hpp"

namespace ashlar::detail::inline linear {

/// Values in double precision, a Field for each level.
using DoubleVector = std::vector<Field<double>>;
/// Values in single precision, as a preconditioner wants them: for each component, a Field for each level.
using FloatVector = std::vector<std::vector<Field<float>>>;

/// `result = x + factor * y`
void combine(Field<float>& result, const Field<float>& x, double factor, const Field<float>& y);
void combine(FloatVector& result, const FloatVector& x, double factor, const FloatVector& y);
void combine(DoubleVector& result, const DoubleVector& x, double factor, const FloatVector& y);

/// `values = factor * values + constant`
void rescale(DoubleVector& values, int component, double factor, double constant);

/// Replaces each value by its magnitude.
void take_magnitudes(DoubleVector& values);

/// The largest magnitude on any level. Collective.
double norm_max(const DoubleVector& values);
double norm_max(const FloatVector& values);

/// Weighted by the volume of a cell, in units of the coarsest level's. Collective.
double dot(const FloatVector& x, const FloatVector& y);

/// Sets each point of `result` to zero or to twice its value in `x`, by a hash of its index.
void jitter(DoubleVector& result, const DoubleVector& x);

}  // namespace ashlar::detail::inline linear
