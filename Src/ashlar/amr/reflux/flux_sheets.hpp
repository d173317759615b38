#pragma once

#include "ashlar/amr/amr_field.hpp"
#include "ashlar/amr/reflux/flux_register.hpp"

namespace ashlar::detail::inline amr {

/// Calls `record` once, with those that there are of the level's sides of the registers below and above it and, if the
/// field tracks its outflow, of the walls. Collective.
template <std::floating_point T>
void with_flux_sheets(AmrField<T>& field, int level, const std::function<void(std::span<const FluxSheets>)>& record);

}  // namespace ashlar::detail::inline amr
