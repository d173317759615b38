#include "ashlar/amr/reflux/flux_sheets.hpp"

#include "ashlar/amr/reflux/wall_crossing.hpp"

namespace ashlar::detail::inline amr {

template <std::floating_point T>
void for_each_flux_sheet(AmrField<T>& field, int level, const RecordOn& record) {
    if (const FluxRegister* below = level > 0 ? field.flux_register(level - 1) : nullptr) record(below->fine_side());
    if (const FluxRegister* above = level + 1 < field.hierarchy().level_count() ? field.flux_register(level) : nullptr)
        record(above->coarse_side());
    if (field.outflow() != nullptr) record_outflow(field.hierarchy(), level, *field.outflow(), record);
}

void record_outflow(const Hierarchy& hierarchy, int level, std::span<double> totals, const RecordOn& record) {
    const WallSheets& walls = WallSheets::of(hierarchy, level);
    Buffer<double> crossing(hierarchy.runtime(), walls.storage, int(totals.size()), "outflow");
    crossing.array.set_to_zero();
    record({walls.tiles, walls.interfaces.data(), crossing.views, false, 1});
    walls.add_outflow(hierarchy[level].geometry, crossing.views.read_only(), totals);
}

template void for_each_flux_sheet(AmrField<double>&, int, const RecordOn&);
template void for_each_flux_sheet(AmrField<float>&, int, const RecordOn&);

}  // namespace ashlar::detail::inline amr
