#pragma once

// The kernels for fluxes that are stored on faces, and have been checked.

#include "ashlar/amr/reflux/flux_register.hpp"
#include "ashlar/amr/stored_fluxes.hpp"

namespace ashlar::detail::inline amr {

/// Sets `after` to `before`, or else zero, less `duration` times the divergence.
template <std::floating_point T>
void subtract_divergence(Field<T>& after, const Field<T>* before, double duration, const FaceFields& fluxes);

/// Adds `duration` times the fluxes to the totals.
void record_faces(const FluxSheets& sheets, double duration, const FaceFields& fluxes);

}  // namespace ashlar::detail::inline amr
