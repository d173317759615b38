#pragma once

// Puts the fluxes that a program's kernel computes into the registers.

#include "ashlar/amr/reflux/flux_sheets.hpp"
#include "ashlar/mesh/kernel/bound_kernel.hpp"
#include "ashlar/mesh/layout/metric_tables.hpp"

namespace ashlar::detail::inline amr {

/// Adds the fluxes of one level to its sides of the registers. A tile is a part of an interface. `bound.at(place)(axis,
/// faces, fluxes)` computes all components; or if they come `OneAtATime`, the one that is given after `fluxes`.
template <class Bound, bool OneAtATime>
struct RecordFluxes {
    // The count of components may be known only at run time.
    static constexpr LaunchHints hints{.blocks_at_once = 5, .scratch_may_spill = !OneAtATime, .tile_threads = 128};

    Bound bound;
    FluxSheets first, second, third;
    double duration;
    Metric metric;

    ASHLAR_INLINE void operator()(int joined_item, Tile tile, std::byte* scratch) const {
        const int item = joined_item / most_joined_lists;
        int list = joined_item % most_joined_lists;
        ASHLAR_PER_THREAD(list);
        FluxSheets sheets = first;
        if (list == 1) sheets = second;
        if (list == 2) sheets = third;
        const Views<double> totals = sheets.totals;
        const bool is_fine = sheets.is_fine;
        const Index ratio = sheets.ratio;

        const Interface interface = sheets.interfaces[item];
        const Box faces = interface.faces_of(tile.box, is_fine, ratio);
        const View<double> fluxes = view_of(reinterpret_cast<double*>(scratch), Slot::of(faces, 1, faces.extent().x),
                                            OneAtATime ? 1 : totals.components, totals.rights());
        const Place place{is_fine ? interface.fine_box : interface.coarse_box};
        const auto add_to = [&](const View<double>& total) {
            interface.for_each_value(tile, fluxes.components, [&](Index cell, int n) {
                total(cell, n) +=
                    duration * interface.recorded_flux<true>(metric, cell, is_fine, ratio, fluxes.for_component(n));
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
    with_flux_sheets(field, level, [&](std::span<const FluxSheets> all) {
        const auto sheets = [&](std::size_t n) { return all[lesser(n, all.size() - 1)]; };
        const WorkList* const lists[] = {sheets(0).tiles, sheets(1).tiles, sheets(2).tiles};
        launch_tiles(label, std::span(lists, all.size()),
                     sizeof(double) * (OneAtATime ? 1 : field.spec().components) * faces_per_interface_tile,
                     RecordFluxes<Bound, OneAtATime>{bound, sheets(0), sheets(1), sheets(2), duration,
                                                     metric_if_any(field.hierarchy()[level].layout)});
    });
}

}  // namespace ashlar::detail::inline amr
