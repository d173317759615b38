#pragma once

#include "ashlar/mesh/exchange/copy_plan.hpp"
#include "ashlar/particles/deposit/wall_parity.hpp"
#include "ashlar/particles/deposit/window.hpp"

namespace ashlar::detail::inline particles {

/// What the particles of one level have deposited. Each box has sums of its own, with a halo.
class LevelSums {
public:
    /// All zero. The halo is at least `bin_halo`. Involves no other rank.
    LevelSums(const Layout& layout, int halo, int components);

    [[nodiscard]] const Layout& layout() const { return layout_; }
    [[nodiscard]] int halo() const { return halo_; }
    [[nodiscard]] Views<std::int64_t> of(int component) const;
    [[nodiscard]] const SumsTable& table() const { return table_; }
    [[nodiscard]] BinLaunch launch_over(const Store& store, Bins& bins) const;

    /// Adds what lies beyond the walls to its mirror image, which gives the result of a doubled domain. A point on a
    /// wall is its own image, which is left to the caller.
    void fold_at_walls(int component, Centring centring, const WallParity& parity) const;

    /// The transfers by which `CopyPlan::add` collects the sums of all boxes and periodic images at `wanted`.
    void find_sources(Centring centring, const WorkBox& wanted, std::vector<Transfer>& transfers) const;

private:
    Layout layout_;
    int halo_;
    DeviceArray<std::int64_t> words_;
    SumsTable table_{};
};

}  // namespace ashlar::detail::inline particles
