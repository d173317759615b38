#pragma once

// Puts a program's fluxes into the registers.

#include "ashlar/amr/amr_field.hpp"
#include "ashlar/amr/reflux/flux_register.hpp"
#include "ashlar/amr/reflux/wall_crossing.hpp"
#include "ashlar/mesh/kernel/bound_kernel.hpp"

namespace ashlar::detail::inline amr {

/// Adds the fluxes of one level to its side of a register. A tile is a part of an interface.
template <class Bound>
struct RecordFluxes {
    // The count of components may be known only at run time.
    static constexpr LaunchHints hints{.scratch_may_spill = true};

    Bound bound;
    const Interface* interfaces;
    Views<double> totals;
    bool is_fine;
    Index ratio;  ///< 1 on the coarse side
    double duration;

    ASHLAR_INLINE void operator()(int item, Tile tile, std::byte* scratch) const {
        const Interface interface = interfaces[item];
        const Box faces = interface.faces_of(tile.box, is_fine, ratio);
        const View<double> fluxes = view_of(reinterpret_cast<double*>(scratch), Slot::of(faces, 1, faces.extent().x),
                                            totals.components, totals.rights);
        bound.at(Place{is_fine ? interface.fine_box : interface.coarse_box})(interface.axis, faces, fluxes);

        const View<double> total = totals[item];
        tile.for_each(tile.box, [&](int i, int j, int k) {
            for (int n = 0; n < totals.components; ++n)
                total(i, j, k, n) +=
                    duration * interface.mean_flux<true>({i, j, k}, is_fine, ratio, fluxes.for_component(n));
        });
    }
};

/// Records the fluxes that `bound.at(place)(axis, faces, fluxes)` computes, on both of a level's registers and,
/// if the field asks for it, on the walls.
template <class T, class Bound>
void record_at_interfaces(const char* label, AmrField<T>& field, int level, double duration, const Bound& bound) {
    const Hierarchy& hierarchy = field.hierarchy();
    const auto record = [&](const WorkList& tiles, const Interface* interfaces, Views<double> totals, bool is_fine) {
        launch_tiles(
            label, tiles, sizeof(double) * totals.components * FluxPlan::faces_per_tile,
            RecordFluxes<Bound>{bound, interfaces, totals, is_fine, is_fine ? hierarchy.ratio() : 1, duration});
    };
    if (level > 0) {
        FluxRegister& below = field.flux_register(level - 1);
        record(below.plan().fine_side, below.plan().interfaces.data(), below.fine_totals(), true);
    }
    if (level + 1 < hierarchy.level_count()) {
        FluxRegister& above = field.flux_register(level);
        record(above.plan().coarse_side, above.plan().interfaces.data(), above.coarse_totals(), false);
    }
    if (field.outflow() == nullptr) return;
    const WallSheets& walls = WallSheets::of(hierarchy, level);
    Buffer<double> crossing(hierarchy.runtime(), walls.storage, field.spec().components, "outflow");
    crossing.array.set_to_zero();
    record(walls.tiles, walls.interfaces.data(), crossing.views, false);
    walls.add_outflow(hierarchy[level].geometry, crossing.views.read_only(), *field.outflow());
}

}  // namespace ashlar::detail::inline amr
