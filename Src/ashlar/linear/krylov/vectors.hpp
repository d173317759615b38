#pragma once

// Vectors over several levels, and their arithmetic. A result may be an operand too.

#include "ashlar/mesh/field.hpp"

namespace ashlar::detail::inline linear {

/// Values in double precision, a Field for each level.
using DoubleVector = std::vector<Field<double>>;
/// Values in single precision, as a preconditioner wants them.
using FloatVector = std::vector<Field<float>>;

/// `result = x + factor * y`
void combine(FloatVector& result, const FloatVector& x, double factor, const FloatVector& y);
void combine(DoubleVector& result, const DoubleVector& x, double factor, const FloatVector& y);
void combine(DoubleVector& result, const DoubleVector& x, double factor, const DoubleVector& y);

/// `result = factor * x`
void scale(FloatVector& result, double factor, const FloatVector& x);
void scale(DoubleVector& result, double factor, const DoubleVector& x);

/// `correction += weight * r / diagonal` where that is positive, and then `result = x + factor * correction`, in one
/// pass. For a single component.
void take_jacobi_step(DoubleVector& result, const DoubleVector& x, double factor, FloatVector& correction,
                      double weight, const FloatVector& r, const FloatVector& diagonal);

/// Largest magnitudes.
struct StepSizes {
    double residual;  ///< the new one, over the point's share of a volume if there are `shares`
    double step;
};

/// `result = x + factor * step` and `r -= length * effect`, in one pass. Collective.
StepSizes take_step(DoubleVector& result, const DoubleVector& x, double factor, const FloatVector& step, FloatVector& r,
                    double length, const FloatVector& effect, const FloatVector* shares);

/// `values = factor * values + constant`
void rescale(DoubleVector& values, int component, double factor, double constant);

/// Replaces each value by its magnitude.
void take_magnitudes(DoubleVector& values);

/// The largest magnitude on any level. Collective.
double norm_max(const DoubleVector& values);
double norm_max(const FloatVector& values);

/// Weighted by the volume of a cell, in units of the coarsest level's. Collective.
double dot(const FloatVector& x, const FloatVector& y);
double dot(const DoubleVector& x, const FloatVector& y);

/// Sets each point of `result` to zero or to twice its value in `x`, by a hash of its index.
void jitter(DoubleVector& result, const DoubleVector& x);

}  // namespace ashlar::detail::inline linear
