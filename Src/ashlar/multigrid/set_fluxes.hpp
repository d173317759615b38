#pragma once

#include "ashlar/amr/reflux/flux_sheets.hpp"
#include "ashlar/mesh/for_each.hpp"
#include "ashlar/multigrid/operator.hpp"
#include "ashlar/multigrid/own/store_flux.hpp"

namespace ashlar {

/// Sets all the fluxes of an operand from a kernel, which is as for `apply_fluxes`:
///
///     set_fluxes("conduct", on, reads(on.u, Reach{1}),
///         [=] ASHLAR_KERNEL(int i, int j, int k, int axis, View<const double> u) { return ...; });
template <class... ReadsThenFlux>
void set_fluxes(const char* label, Operand& on, const ReadsThenFlux&... all) {
    detail::with_kernel_first(
        [&]<class Flux, class... Read>(const Flux& flux, const detail::FieldAccess<Read>&... arguments) {
            constexpr bool by_component = detail::takes_component<Flux, Read...>;
            detail::require_conserved(label, on.u,
                                      by_component ? on.u.components() : detail::flux_components<Flux, Read...>());
            (detail::require_both_sides(label, arguments), ...);
            for (int axis = 0; axis < on.u.geometry().dimensions(); ++axis)
                for_each_cell(label, writes(on.flux(axis)), arguments...,
                              detail::StoreFlux<Flux, by_component>{flux, axis});
        },
        all...);
}

}  // namespace ashlar
