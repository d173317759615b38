#pragma once

#include "ashlar/amr/amr_field.hpp"

namespace ashlar {

/// A component at a place in the domain, interpolated linearly on the finest level that has the points around it.
/// Between the last point and a wall or an axis it is extrapolated, whatever the boundaries.
/// Beside a body it goes by the fluid alone, and within one it is NaN. Inactive axes are ignored. Throws if the place
/// is outside the domain, or the field lacks that component or values. Collective.
template <FieldValue T>
double probe(const AmrField<T>& field, Point place, int component = 0);

/// The same for nested Fields, coarsest first, of which the first covers the domain. Collective.
double probe(const std::vector<Field<double>>& levels, Point place, int component = 0);

}  // namespace ashlar
