#include "ashlar/amr/regrid/regridder.hpp"

#include <algorithm>

#include "ashlar/amr/balance/load.hpp"
#include "ashlar/base/support/fail.hpp"

namespace ashlar::detail::inline amr {
namespace {

Nesting nesting_for(const Geometry& coarsest, const AmrSettings& settings, Index ghosts) {
    std::vector<Tiling> tilings;
    tilings.reserve(settings.max_level + 1);
    for (int level = 0; level <= settings.max_level; ++level)
        tilings.emplace_back(settings.geometry_of(level, coarsest), settings.tile);
    return {std::move(tilings), ghosts};
}

// Equal regions need not be partitioned alike, but their union is no larger than either.
bool are_shares_of_one_region(const Communicator& ranks, const Tiling& tiling, const Region& a, const Region& b) {
    return 2 * ranks.sum(partition_tiles(ranks, tiling, a | b).tiles.size()) == ranks.sum(a.size() + b.size());
}

}  // namespace

Regridder::Regridder(const Runtime& runtime, const Geometry& coarsest, const AmrSettings& settings, Index ghosts)
    : runtime_(runtime), settings_(settings), ghosts_(ghosts), nesting_(nesting_for(coarsest, settings, ghosts)) {
    settings_.fixed[0] = {{coarsest.lo(), coarsest.hi()}};
    make_fixed_levels();
}

void Regridder::move_to(const Geometry& coarsest) {
    nesting_ = nesting_for(coarsest, settings_, ghosts_);
    for (auto& [level, fixed] : fixed_) fixed.layout = fixed.layout.with_same_boxes(nesting_.tiling(level).geometry());
}

void Regridder::make_fixed_levels() {
    Region needed;  // by the fixed levels above
    for (int level = settings_.max_level; level >= 0; --level) {
        if (const auto zones = settings_.fixed.find(level); zones != settings_.fixed.end()) {
            const Tiling& tiling = nesting_.tiling(level);
            std::vector<Box> tiles;
            for (const Zone& zone : zones->second) tiles.push_back(tiling.tiles_over(zone.cells(tiling.geometry())));
            needed = needed | partition_known_tiles(runtime_.ranks(), tiling, tiles);
            fixed_.emplace(level, partition(level, needed));
        }
        if (level > 0) needed = nesting_.support(level, needed);
    }
}

Regridder::PartitionedLevel Regridder::partition(int level, const Region& tiles,
                                                 const std::vector<TileCost>& costs) const {
    return merge(level, partition_tiles(runtime_.ranks(), nesting_.tiling(level), tiles, costs).tiles);
}

Regridder::PartitionedLevel Regridder::merge(int level, Region share) const {
    const Index coarse_cell = level > 0 ? nesting_.ratio(level) : 1;
    Layout layout(runtime_, nesting_.tiling(level), share, floor_divide(settings_.max_box, coarse_cell) * coarse_cell);
    return {std::move(share), std::move(layout)};
}

Tiling Regridder::tiling_of_tags(int level) const {
    return Tiling(nesting_.tiling(level).geometry(), floor_divide(settings_.tile, nesting_.ratio(level + 1)));
}

Regridder::Result Regridder::regrid(int base, const Layout& base_layout, const std::map<int, Region>& wanted,
                                    const Costs& costs) const {
    const HostTimer timer(runtime_.device(), "regrid: make boxes");
    const Communicator& ranks = runtime_.ranks();
    Result result;
    Region needed;  // by the level above
    for (int level = settings_.max_level; level > base; --level) {
        // The nearest level below that this regrid will not change.
        int frozen_level = level - 1;
        while (frozen_level > base && !is_fixed(frozen_level)) --frozen_level;

        if (const auto tagged = wanted.find(level); tagged != wanted.end()) {
            Region clipped;
            if (frozen_level > 0) {
                clipped = nesting_.unsupported(level, tagged->second, frozen_level,
                                               frozen_level == base ? base_layout : fixed_.at(frozen_level).layout);
                if (ranks.max(clipped.size()) > 0)
                    result.clipped_tiles +=
                        ranks.sum(partition_tiles(ranks, nesting_.tiling(level), clipped).tiles.size());
            }
            needed = needed | (tagged->second - clipped);
        }

        const PartitionedLevel made =
            is_fixed(level) ? fixed_.at(level) : partition(level, needed, costs(level, nesting_.tiling(level)));
        if (made.layout.cell_count() > 0) result.layouts.insert(result.layouts.begin(), made.layout);
        needed = level - 1 > frozen_level ? nesting_.support(level, made.share) : Region();
    }
    return result;
}

Layout Regridder::rebalance(int level, const Layout& layout, const std::vector<TileCost>& costs, std::int64_t steps) {
    std::optional<Region> share = share_worth_moving_to(layout, nesting_.tiling(level), costs, steps);
    if (!share) return layout;
    const PartitionedLevel partitioned = merge(level, std::move(*share));
    if (is_fixed(level)) fixed_.at(level) = partitioned;
    return partitioned.layout;
}

std::vector<Layout> Regridder::reproduce(const std::vector<StoredLevel>& stored) const {
    const Communicator& ranks = runtime_.ranks();
    const int finest = int(stored.size()) - 1;
    if (finest > settings_.max_level)
        fail("level {} is stored, and amr.max_level is {}; raise it to {} or more", finest, settings_.max_level,
             finest);
    if (const int fixed = settings_.fixed.rbegin()->first; fixed > finest)
        fail("level {0} is not stored, so it cannot be fixed; remove amr.fixed.{0}", fixed);

    std::vector<Layout> layouts;
    for (int level = 0; level <= finest; ++level) {
        const Tiling& tiling = nesting_.tiling(level);
        if (const Box domain = stored[level].geometry.domain(); domain != tiling.geometry().domain())
            fail("level {} is stored with the cells {}, and the settings give it {}; use the {} that it was made with",
                 level, to_string(domain), to_string(tiling.geometry().domain()),
                 level == 0 ? "mesh.cells" : fmt::format("amr.ratio or amr.ratio.{}", level));
        std::vector<Box> tiles;
        std::int64_t cells = 0;
        for (const Box& box : stored[level].boxes) {
            tiles.push_back(tiling.tiles_over(box));
            cells += box.size();
        }
        const PartitionedLevel partitioned = partition(level, partition_known_tiles(ranks, tiling, tiles));
        if (partitioned.layout.cell_count() != cells)
            fail("the stored level {} is not made of whole tiles of {} cells; use the amr.tile that it was made with",
                 level, settings_.tile);
        if (is_fixed(level) && !are_shares_of_one_region(ranks, tiling, partitioned.share, fixed_.at(level).share))
            fail("the stored level {0} covers other cells than amr.fixed.{0} asks for; give that key as before", level);
        if (level > 0 &&
            ranks.max(nesting_.unsupported(level, partitioned.share, level - 1, layouts.back()).size()) > 0)
            fail(
                "the stored level {} lies too near the edge of level {} for the fields' ghosts; declare them as before",
                level, level - 1);
        layouts.push_back(is_fixed(level) ? fixed_.at(level).layout : partitioned.layout);
    }
    return layouts;
}

}  // namespace ashlar::detail::inline amr
