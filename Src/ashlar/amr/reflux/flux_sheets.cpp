#include "ashlar/amr/reflux/flux_sheets.hpp"

#include "ashlar/amr/reflux/outflow_tally.hpp"

namespace ashlar::detail::inline amr {

template <std::floating_point T>
void with_flux_sheets(AmrField<T>& field, int level, const std::function<void(std::span<const FluxSheets>)>& record) {
    const LaunchBatch batch(field.hierarchy().runtime().device());
    const FluxRegister* below = level > 0 ? field.flux_register(level - 1) : nullptr;
    const FluxRegister* above = level + 1 < field.hierarchy().level_count() ? field.flux_register(level) : nullptr;
    std::vector<FluxSheets> all;
    if (below != nullptr) all.push_back(below->fine_side());
    if (above != nullptr) all.push_back(above->coarse_side());

    OutflowTally* outflow = field.outflow();
    const Geometry& geometry = field.hierarchy()[level].geometry;
    if (outflow == nullptr || geometry.periodic() == geometry.active()) return all.empty() ? void() : record(all);
    outflow->add(field.hierarchy(), level, 0, field.spec().components, [&](const FluxSheets& walls) {
        all.push_back(walls);
        record(all);
    });
    // With a register the levels have yet to synchronise, and the totals can wait for that.
    if (below == nullptr && above == nullptr) outflow->collect();
}

template void with_flux_sheets(AmrField<double>&, int, const std::function<void(std::span<const FluxSheets>)>&);
template void with_flux_sheets(AmrField<float>&, int, const std::function<void(std::span<const FluxSheets>)>&);

}  // namespace ashlar::detail::inline amr
