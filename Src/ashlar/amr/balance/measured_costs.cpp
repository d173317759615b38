#include "ashlar/amr/balance/measured_costs.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ashlar::detail::inline amr {
namespace {

// A rank with a few cells spends its time on overheads, which do not grow with its share.
constexpr double least_factor = 0.02;
constexpr double greatest_factor = 100;

struct Estimate {
    std::int64_t cells = 0;
    std::int64_t extra = 0;
    double factor = 1;

    [[nodiscard]] double work() const { return factor * double(cells + extra); }
};

// Tiles that the level no longer has are dropped.
std::map<int, std::vector<MeasuredCosts::Entry>> by_owner(const std::vector<MeasuredCosts::Entry>& entries,
                                                          const Layout& layout, const Tiling& tiling) {
    std::map<int, std::vector<MeasuredCosts::Entry>> outgoing;
    for (const MeasuredCosts::Entry& entry : entries) {
        const Index corner = tiling.cells_of({entry.tile, entry.tile}).lo;
        layout.for_each_overlap({corner, corner}, [&](int box, const Box& /*part*/, Index /*shift*/) {
            outgoing[layout.owners()[box]].push_back(entry);
        });
    }
    return outgoing;
}

}  // namespace

void MeasuredCosts::apply(const Layout& layout, const Tiling& tiling, std::vector<TileCost>& extra) {
    const Communicator& ranks = layout.runtime().ranks();
    const Box all = tiling.all();
    std::map<std::int64_t, Estimate> tiles;
    for (int box = 0; box < layout.local_count(); ++box)
        for_each_point(tiling.tiles_over(layout.local_box(box)),
                       [&](Index tile) { tiles[all.ordinal(tile)].cells = tiling.cells_of({tile, tile}).size(); });
    for (const auto& [tile, cost] : extra) tiles[all.ordinal(tile)].extra += cost;
    for (const auto& [rank, entries] : ranks.deliver(by_owner(entries_, layout, tiling)))
        for (const auto& [tile, factor] : entries) tiles[all.ordinal(tile)].factor = factor;

    std::int64_t modelled = 0;
    double predicted = 0;
    for (const auto& [ordinal, tile] : tiles) {
        modelled += tile.cells + tile.extra;
        predicted += tile.work();
    }
    const std::int64_t nanoseconds = std::llround(1e9 * std::exchange(seconds_, 0));
    std::int64_t totals[] = {modelled, nanoseconds, predicted > 0 && nanoseconds == 0 ? 1 : 0};
    ranks.sum(totals);
    const auto [all_modelled, all_nanoseconds, untimed_ranks] = totals;
    // So that the mean factor of the level is 1.
    const double correction = untimed_ranks == 0 && predicted > 0
                                  ? double(nanoseconds) / double(all_nanoseconds) * double(all_modelled) / predicted
                                  : 1;

    entries_.clear();
    extra.clear();
    for (auto& [ordinal, tile] : tiles) {
        tile.factor = std::clamp(correction * tile.factor, least_factor, greatest_factor);
        entries_.push_back({all.point(ordinal), tile.factor});
        extra.push_back({all.point(ordinal), std::int64_t(std::ceil(tile.work())) - tile.cells});
    }
}

}  // namespace ashlar::detail::inline amr
