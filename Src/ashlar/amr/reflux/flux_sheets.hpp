#pragma once

// Where the fluxes of a level are recorded. Both calls are collective.

#include <functional>

#include "ashlar/amr/amr_field.hpp"
#include "ashlar/amr/reflux/flux_register.hpp"

namespace ashlar::detail::inline amr {

using RecordOn = std::function<void(const FluxSheets&)>;

/// Calls `record` for the level's side of the registers below and above it and, if the field tracks its outflow, for
/// the walls.
template <std::floating_point T>
void for_each_flux_sheet(AmrField<T>& field, int level, const RecordOn& record);

/// Adds to `totals`, one for each component, what the fluxes that `record` gives carry out through the level's walls.
void record_outflow(const Hierarchy& hierarchy, int level, std::span<double> totals, const RecordOn& record);

}  // namespace ashlar::detail::inline amr
