#include "ashlar/mesh/layout/partition.hpp"

#include <algorithm>
#include <numeric>

#include "ashlar/mesh/layout/morton_curve.hpp"

namespace ashlar::detail::inline mesh {
namespace {

using Key = MortonCurve::Key;

// The rank whose stretch holds the middle of a piece of work.
int rank_at(std::int64_t cost_before, std::int64_t cost, std::int64_t total, int rank_count) {
    return std::min(int((double(cost_before) + 0.5 * double(cost)) / double(total) * rank_count), rank_count - 1);
}

// What some rank knows of a tile.
struct Entry {
    Key key;
    std::int64_t cost;  // beyond that of its cells
    std::int64_t is_member;
};

// Returns the members that are sent here, in order, each once with all its costs.
std::vector<Entry> send_entries(const Communicator& ranks, const std::map<int, std::vector<Entry>>& outgoing) {
    std::vector<Entry> received;
    for (const auto& [rank, part] : ranks.deliver(outgoing)) received.insert(received.end(), part.begin(), part.end());
    std::ranges::sort(received, {}, &Entry::key);
    std::vector<Entry> entries;
    for (const Entry& entry : received) {
        if (entries.empty() || entries.back().key != entry.key) entries.push_back({entry.key, 0, 0});
        entries.back().cost += entry.cost;
        entries.back().is_member |= entry.is_member;
    }
    std::erase_if(entries, [](const Entry& entry) { return entry.is_member == 0; });
    return entries;
}

// A sample sort: afterwards each rank holds one stretch of the curve, of roughly equal length.
std::vector<Entry> sort_across_ranks(const Communicator& ranks, std::vector<Entry> entries) {
    std::ranges::sort(entries, {}, &Entry::key);
    const std::int64_t stride = ranks.sum(std::ssize(entries)) / (std::int64_t{samples_per_rank} * ranks.size()) + 1;
    std::vector<Key> samples;
    for (std::int64_t n = 0; n < std::ssize(entries); n += stride) samples.push_back(entries[n].key);
    samples = ranks.all_gather(samples);
    std::ranges::sort(samples);

    std::map<int, std::vector<Entry>> outgoing;
    for (const Entry& entry : entries) {
        const std::int64_t samples_before = std::ranges::upper_bound(samples, entry.key) - samples.begin() - 1;
        outgoing[int(samples_before * ranks.size() / std::ssize(samples))].push_back(entry);
    }
    return send_entries(ranks, outgoing);
}

Region region_of(const MortonCurve& curve, const std::vector<Entry>& entries) {
    std::vector<Box> tiles;
    tiles.reserve(entries.size());
    for (const Entry& entry : entries) {
        const Index tile = curve.point(entry.key);
        tiles.push_back({tile, tile});
    }
    return Region(tiles);
}

// Its cells, and a layer of ghosts on each side where no neighbour continues its box. A ghost is only copied, so it
// counts for less.
std::int64_t tile_cost(const Tiling& tiling, const Region& neighbours, Index tile, std::int64_t extra) {
    constexpr std::int64_t ghosts_per_cell = 4;
    const Index extent = tiling.cells_of({tile, tile}).extent();
    std::int64_t cost = ghosts_per_cell * (extent.product() + extra);
    for (int axis = 0; axis < tiling.geometry().dimensions(); ++axis)
        for (const Index step : {Index::unit(axis), -Index::unit(axis)})
            if (!neighbours.contains(tile + step)) cost += extent.with(axis, 1).product();
    return cost;
}

}  // namespace

Share partition_tiles(const Communicator& ranks, const Tiling& tiling, const Region& tiles,
                      const std::vector<TileCost>& extra) {
    if (ranks.size() == 1 && extra.empty()) return {tiles};
    const MortonCurve curve(tiling.all().extent());
    std::vector<Entry> entries;
    for (const Box& box : tiles.boxes())
        for_each_point(box, [&](Index tile) { entries.push_back({curve.key(tile), 0, 1}); });
    for (const auto& [tile, cost] : extra) entries.push_back({curve.key(tile), cost, 0});
    entries = sort_across_ranks(ranks, std::move(entries));

    const Region stretch = region_of(curve, entries);
    std::vector<std::int64_t> costs;
    costs.reserve(entries.size());
    for (const Entry& entry : entries) costs.push_back(tile_cost(tiling, stretch, curve.point(entry.key), entry.cost));
    const std::int64_t cost_here = std::reduce(costs.begin(), costs.end());
    const std::int64_t total = ranks.sum(cost_here);
    std::int64_t before = ranks.sum_before(cost_here);

    std::map<int, std::vector<Entry>> outgoing;
    for (std::size_t n = 0; n < entries.size(); before += costs[n++])
        outgoing[rank_at(before, costs[n], total, ranks.size())].push_back(entries[n]);
    entries = send_entries(ranks, outgoing);
    Share share{region_of(curve, entries)};
    for (const Entry& entry : entries) share.extra_cost += entry.cost;
    return share;
}

Region partition_known_tiles(const Communicator& ranks, const Tiling& tiling, const std::vector<Box>& boxes) {
    // Each rank offers an equal run of the tiles of all boxes: whole rows, and parts of the first and the last.
    std::int64_t total = 0;
    for (const Box& box : boxes) total += box.size();
    const std::int64_t length = ceil_divide<std::int64_t>(total, ranks.size());
    std::int64_t start = length * ranks.rank();  // counted from the box's first tile
    std::vector<Box> offered;
    for (const Box& box : boxes) {
        const std::int64_t end = std::min(box.size(), start + length);
        for (std::int64_t next = std::max<std::int64_t>(start, 0); next < end; next += offered.back().size()) {
            const Index first = box.point(next);
            const std::int64_t whole_rows = first.x == box.lo.x ? (end - next) / box.extent().x : 0;
            const Index last =
                whole_rows > 0
                    ? Index(box.hi.x, int(std::min<std::int64_t>(box.hi.y, first.y + whole_rows - 1)), first.z)
                    : first.with(0, int(std::min<std::int64_t>(box.hi.x, first.x + (end - next) - 1)));
            offered.push_back({first, last});
        }
        start -= box.size();
    }
    Region mine;
    ranks.together([&] { mine = Region(offered); });
    return partition_tiles(ranks, tiling, mine).tiles;
}

std::vector<int> partition_boxes(int rank_count, const Geometry& geometry, const std::vector<Box>& boxes) {
    const MortonCurve curve(geometry.domain().extent());
    const auto cost = [&](std::size_t box) { return boxes[box].grown(geometry.active()).size(); };
    std::vector<std::pair<Key, std::size_t>> order;
    std::int64_t total = 0;
    for (std::size_t box = 0; box < boxes.size(); ++box) {
        order.emplace_back(curve.key(boxes[box].lo - geometry.domain().lo), box);
        total += cost(box);
    }
    std::ranges::sort(order);

    std::vector<int> owners(boxes.size());
    std::int64_t before = 0;
    for (const auto& [key, box] : order) {
        owners[box] = rank_at(before, cost(box), total, rank_count);
        before += cost(box);
    }
    return owners;
}

}  // namespace ashlar::detail::inline mesh
