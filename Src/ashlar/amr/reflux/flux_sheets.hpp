#pragma once

#include "ashlar/amr/amr_field.hpp"
#include "ashlar/amr/reflux/outflow_tally.hpp"

namespace ashlar::detail::inline amr {

/// Calls `record` for the level's side of the registers below and above it and, if the field tracks its outflow, for
/// the walls. Collective.
template <std::floating_point T>
void for_each_flux_sheet(AmrField<T>& field, int level, const RecordOn& record);

}  // namespace ashlar::detail::inline amr
