#pragma once

// Puts the fluxes that a program's kernel computes into the registers.

#include "ashlar/amr/reflux/flux_sheets.hpp"
#include "ashlar/mesh/kernel/bound_kernel.hpp"

namespace ashlar::detail::inline amr {

/// Adds the fluxes of one level to its side of a register. A tile is a part of an interface. `bound.at(place)(axis,
/// faces, fluxes)` computes all components; or if they come `OneAtATime`, the one that is given after `fluxes`.
template <class Bound, bool OneAtATime>
struct RecordFluxes {
    // The count of components may be known only at run time.
    static constexpr LaunchHints hints{.scratch_may_spill = !OneAtATime};

    Bound bound;
    const Interface* interfaces;
    Views<double> totals;
    bool is_fine;
    Index ratio;
    double duration;

    ASHLAR_INLINE void operator()(int item, Tile tile, std::byte* scratch) const {
        const Interface interface = interfaces[item];
        const Box faces = interface.faces_of(tile.box, is_fine, ratio);
        const View<double> fluxes = view_of(reinterpret_cast<double*>(scratch), Slot::of(faces, 1, faces.extent().x),
                                            OneAtATime ? 1 : totals.components, totals.rights());
        const Place place{is_fine ? interface.fine_box : interface.coarse_box};
        const auto add_to = [&](const View<double>& total) {
            tile.for_each(tile.box, [&](int i, int j, int k) {
                for (int n = 0; n < fluxes.components; ++n)
                    total(i, j, k, n) +=
                        duration * interface.mean_flux<true>({i, j, k}, is_fine, ratio, fluxes.for_component(n));
            });
        };
        if constexpr (OneAtATime) {
            for (int n = 0; n < totals.components; ++n) {
                bound.at(place)(interface.axis, faces, fluxes, n);
                add_to(totals[item].from_component(n));
            }
        } else {
            bound.at(place)(interface.axis, faces, fluxes);
            add_to(totals[item]);
        }
    }
};

template <bool OneAtATime = false, class T, class Bound>
void record_at_interfaces(const char* label, AmrField<T>& field, int level, double duration, const Bound& bound) {
    for_each_flux_sheet(field, level, [&](const FluxSheets& sheets) {
        launch_tiles(label, sheets.tiles,
                     sizeof(double) * (OneAtATime ? 1 : sheets.totals.components) * FluxPlan::faces_per_tile,
                     RecordFluxes<Bound, OneAtATime>{bound, sheets.interfaces, sheets.totals, sheets.is_fine,
                                                     sheets.ratio, duration});
    });
}

}  // namespace ashlar::detail::inline amr
