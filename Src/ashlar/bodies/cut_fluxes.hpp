#pragma once

/// @file
/// Conservative schemes beside a body. The step that is stable for whole cells is stable for cut ones too, however
/// small they are.

#include "ashlar/amr/fluxes.hpp"
#include "ashlar/bodies/scheme/flux_calls.hpp"

namespace ashlar {

/// As `apply_fluxes`, for a Level or a Stage, with one more kernel after that of the flux:
///
///     (BodyWall wall, views...) -> double, or std::array<double, N>
///     (BodyWall wall, int component, views...) -> double, if the flux kernel takes a component too
///
/// It returns the flux through the wall, out of the fluid, per unit area and time. It reads the fields at `wall.cell`
/// alone, where those of doubles on cells have their values on the wall. The flux kernel gets their
/// `values_at_centres`. If it reads a field on faces, such as a projected velocity, its fluxes count as those
/// of each face's open part, and otherwise as those at the centre. The field needs a layer of ghosts. Beside a body,
/// what a Stage's rate holds already counts as a source, and is redistributed too. Where there is no body, this is
/// `apply_fluxes`. Collective.
template <class LevelOrStage, class... ReadsThenKernels>
void apply_cut_fluxes(const char* label, AmrField<double>& field, const LevelOrStage& on,
                      const ReadsThenKernels&... all) {
    const Field<double>& model = field[detail::level_number(on)];
    detail::with_kernel_first(
        [&](const auto& wall_flux, const auto&... others) {
            if (!model.layout().has_body()) return apply_fluxes(label, field, on, others...);
            detail::with_kernel_first(
                [&](const auto& flux, const auto&... arguments) {
                    detail::cut_fluxes_of(label, model, flux, wall_flux, arguments...).apply(label, field, on);
                },
                others...);
        },
        all...);
}

}  // namespace ashlar
