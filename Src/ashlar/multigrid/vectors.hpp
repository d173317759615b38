#pragma once

// The arithmetic of the iteration. Results may be arguments too.

#include "ashlar/multigrid/system.hpp"

namespace ashlar::detail {

/// `result = x + factor * y`
void combine(Field<float>& result, const Field<float>& x, double factor, const Field<float>& y);
void combine(Narrow& result, const Narrow& x, double factor, const Narrow& y);
void combine(Wide& result, const Wide& x, double factor, const Narrow& y);

/// `values = factor * values + constant`
void rescale(Wide& values, int component, double factor, double constant);

/// Replaces each value by its magnitude.
void take_magnitudes(Wide& values);

/// The largest magnitude on any level. Collective.
double norm_max(const Wide& values);
double norm_max(const Narrow& values);

/// Weighted by the volume of a cell, in units of the coarsest level's. Collective.
double dot(const Narrow& x, const Narrow& y);

/// Sets each point of `result` to zero or to twice its value in `x`, by a hash of its index.
void jitter(Wide& result, const Wide& x);

}  // namespace ashlar::detail
