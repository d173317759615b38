#pragma once

#include <functional>
#include <map>

#include "ashlar/amr/hierarchy.hpp"
#include "ashlar/amr/regrid/nesting.hpp"

namespace ashlar::detail::inline amr {

/// Turns tagged tiles into layouts: nests them, partitions them among the ranks and merges them into boxes.
/// All members are collective.
class Regridder {
public:
    /// The levels will nest widely enough to interpolate `ghosts` layers around each.
    Regridder(const Runtime& runtime, const Geometry& coarsest, const AmrSettings& settings, Index ghosts);

    [[nodiscard]] const Layout& coarsest() const { return fixed_.at(0).layout; }
    [[nodiscard]] bool is_fixed(int level) const { return fixed_.contains(level); }
    /// The window has moved, with the fixed levels.
    void move_to(const Geometry& coarsest);
    /// The tiles of `level` + 1, in the cells of `level`.
    [[nodiscard]] Tiling tiling_of_tags(int level) const;

    struct Result {
        std::vector<Layout> layouts;  ///< from the level above the base to the finest that is not empty
        std::int64_t clipped_tiles = 0;
    };

    /// This rank's extra costs on a level.
    using Costs = std::function<std::vector<TileCost>(int level, const Tiling&)>;

    /// `wanted` holds, by level, the tiles that this rank's tags ask for. Level `base` stays as `base_layout`.
    [[nodiscard]] Result regrid(int base, const Layout& base_layout, const std::map<int, Region>& wanted,
                                const Costs& costs) const;
    /// The same region, repartitioned if that pays within `steps`; otherwise `layout` itself.
    [[nodiscard]] Layout rebalance(int level, const Layout& layout, const std::vector<TileCost>& costs,
                                   std::int64_t steps);
    /// Layouts of the same regions. Throws if no regrid with these settings could have made them.
    [[nodiscard]] std::vector<Layout> reproduce(const std::vector<StoredLevel>& stored) const;

private:
    struct PartitionedLevel {
        Region share;
        Layout layout;
    };

    void make_fixed_levels();
    [[nodiscard]] PartitionedLevel partition(int level, const Region& tiles,
                                             const std::vector<TileCost>& costs = {}) const;
    [[nodiscard]] PartitionedLevel merge(int level, Region share) const;

    Runtime runtime_;
    AmrSettings settings_;
    Index ghosts_;
    Nesting nesting_;
    std::map<int, PartitionedLevel> fixed_;  // by level; level 0 is always among them
};

}  // namespace ashlar::detail::inline amr
