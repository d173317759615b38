#pragma once

/// @file
/// Conservative schemes give the library a flux kernel:
///
///     (int i, int j, int k, int axis, views...) -> double, or std::array<double, N> for N components
///     (int i, int j, int k, int axis, int component, views...) -> double, for any number of them
///
/// It returns the flux, per unit area and time, through the low face of cell (i, j, k) along `axis`. It is called
/// wherever a flux is needed, so no flux has to be stored; a scheme that does store them just looks them up. The
/// arguments before it are `reads(...)`, as for `for_each_cell`; a box's last face is that of a ghost cell. Each call
/// throws unless the field is on cells, with one component for each flux, and the fields on cells are read with a
/// Reach.

#include <array>

#include "ashlar/amr/amr_field.hpp"
#include "ashlar/amr/operators/flux_kernels.hpp"
#include "ashlar/amr/reflux/record_fluxes.hpp"
#include "ashlar/amr/runge_kutta.hpp"
#include "ashlar/mesh/for_each.hpp"

namespace ashlar {

/// Tells the hierarchy that a program's own update of `field` applied these fluxes for `duration`, which is the
/// step times the weight of a stage. They are evaluated on coarse/fine faces only, and corrected when the levels
/// synchronise. Collective.
template <std::floating_point T, class... ReadsThenFlux>
void record_fluxes(const char* label, AmrField<T>& field, int level, double duration, const ReadsThenFlux&... all) {
    detail::with_kernel_first(
        [&]<class Flux, class... Read>(const Flux& flux, const detail::FieldAccess<Read>&... arguments) {
            constexpr bool by_component = detail::takes_component<Flux, Read...>;
            constexpr int components = detail::flux_components<Flux, Read...>();
            detail::require_whole_cells(label, field[level]);
            detail::require_conserved(label, field[level], by_component ? field.spec().components : components);
            (detail::require_both_sides(label, arguments), ...);
            detail::KernelRequest request(label, over(field[level].layout()), arguments...);
            using Kernel = std::conditional_t<by_component, detail::ComponentFluxesOfBox<Flux>,
                                              detail::FluxesOfBox<components, Flux>>;
            detail::record_at_interfaces<by_component>(label, field, level, duration,
                                                       detail::bind_kernel(request, Kernel{flux}, arguments...));
        },
        all...);
}

/// A whole conservative step of a level: the new values are the old ones less the step times the divergence of the
/// fluxes, which are recorded for correction too. Throws if the step has not begun, or has written the field already.
/// Collective.
template <std::floating_point T, class... ReadsThenFlux>
void apply_fluxes(const char* label, AmrField<T>& field, const Level& level, const ReadsThenFlux&... all) {
    detail::with_kernel_first(
        [&]<class Flux, class... Read>(const Flux& flux, const detail::FieldAccess<Read>&... arguments) {
            constexpr bool by_component = detail::takes_component<Flux, Read...>;
            constexpr int components = detail::flux_components<Flux, Read...>();
            detail::require_whole_cells(label, field[level]);
            detail::require_conserved(label, field[level], by_component ? field.spec().components : components);
            (detail::require_both_sides(label, arguments), ...);
            detail::require_unwritten(label, field[level]);
            using Kernel = std::conditional_t<by_component, detail::ApplyComponentFluxes<T, Flux>,
                                              detail::ApplyFluxes<components, T, Flux>>;
            const auto on_faces = [&](int axis) { return Scratch<double>{components, Centring::face(axis)}; };
            for_each_tile(label, writes(field[level]), reads(field.old(level)), on_faces(0), on_faces(1), on_faces(2),
                          arguments...,
                          Kernel{flux, detail::FluxScale::of(level.layout, level.dt()), level.geometry.dimensions()});
            record_fluxes("record fluxes", field, level, level.dt(), detail::filled(arguments)..., flux);
        },
        all...);
}

/// The same for a Runge-Kutta stage: sets the field's rate to minus the divergence of the fluxes. Sources can be added
/// to it afterwards; it throws if the rate is set already. Collective.
template <class... ReadsThenFlux>
void apply_fluxes(const char* label, AmrField<double>& field, const Stage& stage, const ReadsThenFlux&... all) {
    detail::with_kernel_first(
        [&]<class Flux, class... Read>(const Flux& flux, const detail::FieldAccess<Read>&... arguments) {
            constexpr bool by_component = detail::takes_component<Flux, Read...>;
            constexpr int components = detail::flux_components<Flux, Read...>();
            detail::require_whole_cells(label, stage.rate(field));
            detail::require_conserved(label, stage.rate(field), by_component ? field.spec().components : components);
            (detail::require_both_sides(label, arguments), ...);
            detail::require_unwritten(label, stage.rate(field));
            using Kernel = std::conditional_t<by_component, detail::RateOfComponentFluxes<Flux>,
                                              detail::RateOfFluxes<components, Flux>>;

            for_each_tile(label, writes(stage.rate(field)), Scratch<double>{components, Centring::node()}, arguments...,
                          Kernel{flux, detail::FluxScale::of(stage.level.layout), stage.level.geometry.dimensions()});
            record_fluxes("record fluxes", field, stage.level, stage.duration, detail::filled(arguments)..., flux);
        },
        all...);
}

}  // namespace ashlar
