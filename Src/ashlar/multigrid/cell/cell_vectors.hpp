#pragma once

// What all equations on cells do with their vectors. All of it is collective.

#include "ashlar/device/launch/reduction.hpp"
#include "ashlar/multigrid/setup/stack.hpp"

namespace ashlar::detail::inline multigrid {

void average_all_down(DoubleVector& values);

/// By volume. It averages down first.
double mean_over_cells(DoubleVector& values, int component);

/// As `System::find_volumes`.
void find_cell_volumes(const Stack& stack, int level, Field<float>& shares);

/// As `System::residual`, for residuals that have been found in double precision.
void round_residual(const Field<double>& found, double scale, Field<float>& r, Reduction& largest);

/// The inverse, but for the scale.
void widen_residual(const Field<float>& r, Field<double>& wide);
/// `to = factor * from`
void narrow(const Field<double>& from, double factor, Field<float>& to);

/// As `System::largest_source`. It averages down first.
double largest_on_coarsest(DoubleVector& sources);

}  // namespace ashlar::detail::inline multigrid
