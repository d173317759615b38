#pragma once

#include "ashlar/amr/amr_field.hpp"
#include "ashlar/amr/reflux/interface.hpp"
#include "ashlar/device/launch/work_list.hpp"

namespace ashlar::detail::inline amr {

/// Throws unless `field` is cell-centred with as many components as its flux.
void require_conserved(const char* label, const FieldBase& field, int flux_components);

/// Throws if a body cuts the field's cells.
void require_whole_cells(const char* label, const FieldBase& field);

/// Throws if a flux kernel could not read this argument on both sides of a face.
void require_both_sides(const char* label, const Access& access);

/// Throws if the step's new values are there already.
void require_unwritten(const char* label, const FieldBase& field);

/// The faces at which one level's fluxes are added up, and where the totals go.
struct FluxSheets {
    const WorkList* tiles;
    const Interface* interfaces;
    Views<double> totals;
    bool is_fine;
    Index ratio;  ///< 1 unless the faces are finer than the totals
};

/// Calls `record` once, with those that there are of the level's sides of the registers below and above it and, if the
/// field tracks its outflow, of the walls. Collective.
template <std::floating_point T>
void with_flux_sheets(AmrField<T>& field, int level, const std::function<void(std::span<const FluxSheets>)>& record);

}  // namespace ashlar::detail::inline amr
