#include "ashlar/amr/reflux/flux_sheets.hpp"

namespace ashlar::detail::inline amr {

template <std::floating_point T>
void for_each_flux_sheet(AmrField<T>& field, int level, const RecordOn& record) {
    const FluxRegister* below = level > 0 ? field.flux_register(level - 1) : nullptr;
    const FluxRegister* above = level + 1 < field.hierarchy().level_count() ? field.flux_register(level) : nullptr;
    if (below != nullptr) record(below->fine_side());
    if (above != nullptr) record(above->coarse_side());
    OutflowTally* outflow = field.outflow();
    if (outflow == nullptr) return;
    outflow->add(field.hierarchy(), level, 0, field.spec().components, record);
    // With a register the levels have yet to synchronise, and the totals can wait for that.
    if (below == nullptr && above == nullptr) outflow->collect();
}

template void for_each_flux_sheet(AmrField<double>&, int, const RecordOn&);
template void for_each_flux_sheet(AmrField<float>&, int, const RecordOn&);

}  // namespace ashlar::detail::inline amr
