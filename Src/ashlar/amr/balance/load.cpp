#include "ashlar/amr/balance/load.hpp"

#include <algorithm>

namespace ashlar::detail::inline amr {
namespace {

// New boxes mean a copy of every value and new plans. What changes rank is packed, sent and unpacked as well.
constexpr double price_of_remaking = 1;
constexpr double price_of_sending = 2;

std::int64_t load_here(const Layout& layout, const std::vector<TileCost>& extra) {
    std::int64_t load = layout.local_cell_count();
    for (const TileCost& tile : extra) load += tile.cost;
    return load;
}

Region tiles_here(const Layout& layout, const Tiling& tiling) {
    std::vector<Box> tiles;
    tiles.reserve(layout.local_count());
    for (int box = 0; box < layout.local_count(); ++box) tiles.push_back(tiling.tiles_over(layout.local_box(box)));
    return Region(tiles);
}

std::int64_t cells_of(const Region& tiles, const Tiling& tiling) {
    std::int64_t cells = 0;
    for (const Box& box : tiles.boxes()) cells += tiling.cells_of(box).size();
    return cells;
}

}  // namespace

std::optional<Region> share_worth_moving_to(const Layout& layout, const Tiling& tiling,
                                            const std::vector<TileCost>& extra, std::int64_t steps) {
    const Communicator& ranks = layout.runtime().ranks();
    const std::int64_t load = load_here(layout, extra);
    const double mean = double(ranks.sum(load)) / ranks.size();
    const auto heaviest = double(ranks.max(load));
    const auto repays = [&](double heaviest_after, double share_sent) {
        return (heaviest - heaviest_after) * double(steps) > (price_of_remaking + price_of_sending * share_sent) * mean;
    };
    if (!repays(mean, 0)) return std::nullopt;

    const Region before = tiles_here(layout, tiling);
    Share after = partition_tiles(ranks, tiling, before, extra);
    const auto heaviest_after = double(ranks.max(cells_of(after.tiles, tiling) + after.extra_cost));
    const auto most_arriving = double(ranks.max(cells_of(after.tiles - before, tiling)));
    const double share_sent = std::min(1.0, most_arriving * ranks.size() / double(layout.cell_count()));
    if (!repays(heaviest_after, share_sent)) return std::nullopt;
    return std::move(after.tiles);
}

bool cover_alike(const Layout& a, const Layout& b) {
    if (a.cell_count() != b.cell_count()) return false;
    std::int64_t shared = 0;
    for (int box = 0; box < a.local_count(); ++box)
        b.for_each_overlap(a.local_box(box),
                           [&](int /*number*/, const Box& part, Index /*shift*/) { shared += part.size(); });
    return a.runtime().ranks().sum(shared) == a.cell_count();
}

}  // namespace ashlar::detail::inline amr
