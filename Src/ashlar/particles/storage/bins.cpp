#include "ashlar/particles/storage/bins.hpp"

#include <utility>

#include "ashlar/base/hash.hpp"
#include "ashlar/device/algorithms.hpp"
#include "ashlar/device/backend/sorted_keys.hpp"
#include "ashlar/device/for_each_index.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/device/launch/per_thread.hpp"
#include "ashlar/particles/storage/straightening.hpp"

namespace ashlar::detail::inline particles {
namespace {

struct BinShape {
    Index tile;
    int low_halo = bin_halo;
    int high_halo = bin_halo;

    [[nodiscard]] Box window_of(const Box& cells, Index active) const {
        return {cells.lo - low_halo * active, cells.hi + high_halo * active};
    }
};

// The largest whose window of counters keeps to the device's budget of scratch. A stray costs more than a halo does, so
// the tile gives way first. Nodes need a layer more on the high side.
BinShape shape_for(const Geometry& geometry, const DeviceFacts& device, int components) {
    constexpr Index gpu_extents[] = {{256, 1, 1}, {64, 32, 1}, {16, 8, 8}};
    constexpr Index cpu_extents[] = {{4096, 1, 1}, {256, 64, 1}, {32, 32, 16}};
    BinShape shape{(gpu_build ? gpu_extents : cpu_extents)[geometry.dimensions() - 1]};
    while (sizeof(std::int64_t) * components * shape.window_of(Box::of_extent(shape.tile), geometry.active()).size() >
           device.tile_scratch_bytes) {
        const Index tile = shape.tile;
        if (tile.largest() <= bin_halo) return {tile, bin_halo / 2, bin_halo / 2};
        const int longest = tile.z == tile.largest() ? 2 : tile.y == tile.largest() ? 1 : 0;
        if (tile.largest() == 2 * bin_halo && shape.low_halo == bin_halo)
            --shape.low_halo;
        else
            shape.tile = tile.with(longest, tile[longest] / 2);
    }
    return shape;
}

// Enough bins to keep the device busy, and none so small that its window costs more than its particles.
int largest_bin(const Store& store) {
    const int even_share = store.count() / (8 * store.runtime().device_facts().workers);
    return lesser(greater(even_share, 4096), gpu_build ? 1 << 14 : 1 << 18);
}

// A number for each tile of each local box.
struct TileNumbers {
    struct OfBox {
        Box cells;
        Box tiles;
        std::int64_t first;
    };
    struct Found {
        std::int64_t number;
        Index within;  // the cell, from the tile's corner
    };

    Straightening mesh;
    Index edge;
    const OfBox* boxes;

    // A particle that has left its level counts as in the nearest cell of its box.
    ASHLAR_INLINE Found find(int box, Point position) const {
        const OfBox& of = boxes[box];
        const Index cell =
            lesser(greater(per_thread(mesh).cell_of(position), of.cells.lo), of.cells.hi) - mesh.uniform.domain().lo;
        const Index tile(cell.x / edge.x, cell.y / edge.y, cell.z / edge.z);
        return {of.first + of.tiles.ordinal(tile), cell - tile * edge};
    }
};

class NumberedTiles {
public:
    NumberedTiles(const Layout& layout, const Tiling& tiling) : layout_(layout), tiling_(tiling) {
        std::vector<TileNumbers::OfBox> boxes;
        boxes.reserve(layout.local_count());
        for (int box = 0; box < layout.local_count(); ++box) {
            boxes.push_back({layout.local_box(box), tiling.tiles_over(layout.local_box(box)), count_});
            count_ += boxes.back().tiles.size();
        }
        boxes_ = DeviceArray<TileNumbers::OfBox>(layout.runtime(), boxes);
    }

    [[nodiscard]] std::int64_t count() const { return count_; }
    [[nodiscard]] TileNumbers numbers() const { return {Straightening::of(layout_), tiling_.edge(), boxes_.data()}; }

    // Calls `visit(number, box, tile)`, in order.
    template <class Visit>
    void for_each(const Visit& visit) const {
        std::int64_t number = 0;
        for (int box = 0; box < layout_.local_count(); ++box)
            for_each_point(tiling_.tiles_over(layout_.local_box(box)), [&](Index tile) { visit(number++, box, tile); });
    }

private:
    Layout layout_;
    Tiling tiling_;
    std::int64_t count_ = 0;
    DeviceArray<TileNumbers::OfBox> boxes_;
};

// Within a tile, particles are ordered by grains of 2^`grain_bits` cells a side.
struct MakeKeys {
    ParticleArrays arrays;
    TileNumbers tiles;
    int grain_bits;
    Box grains;
    std::uint64_t* keys;
    std::int64_t* order;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        const auto [tile, within] = tiles.find(arrays.boxes[n], arrays.position(n));
        keys[n] = tile * grains.size() +
                  grains.ordinal({within.x >> grain_bits, within.y >> grain_bits, within.z >> grain_bits});
        order[n] = n;
    }
};

struct FindStarts {
    const std::uint64_t* keys;
    int count;
    std::int64_t keys_per_tile;
    int* starts;

    ASHLAR_INLINE void operator()(std::int64_t tile) const {
        starts[tile] = int(count_below(keys, count, tile * keys_per_tile));
    }
};

struct Count {
    ParticleArrays arrays;
    TileNumbers tiles;
    unsigned sample_mask;
    int* counts;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        if ((mix_bits(arrays.ids[n]) & sample_mask) != 0) return;
        add_atomically(counts[tiles.find(arrays.boxes[n], arrays.position(n)).number], 1);
    }
};

void append_in_pieces(std::vector<Bin>& bins, const Bin& whole, int largest) {
    const int pieces = ceil_divide(whole.end - whole.first, largest);
    const auto start_of = [&](std::int64_t piece) {
        return whole.first + int((whole.end - whole.first) * piece / pieces);
    };
    for (int piece = 0; piece < pieces; ++piece)
        bins.push_back({start_of(piece), start_of(piece + 1), whole.box, whole.window});
}

}  // namespace

void Bins::forget() {
    const int components = components_;
    *this = {};
    components_ = components;
}

bool Bins::make_room_for(int components) {
    return std::exchange(components_, greater(components_, components)) < components;
}

void Bins::shift(const Layout& layout, Index cells) {
    for (Bin& bin : sorted_) {
        if (bin.window.empty()) continue;
        bin.window = bin.window.shifted(cells) & layout.local_box(bin.box).grown(bin_halo * layout.geometry().active());
        if (bin.window.empty()) bin.window = {};
    }
    covered_ = -1;
}

void Bins::sort(Store& store, const Layout& layout, bool by_cell) {
    forget();
    if (store.count() == 0) return;
    const Runtime& runtime = store.runtime();
    const BinShape shape = shape_for(layout.geometry(), runtime.device_facts(), components_);
    const Tiling tiling(layout.geometry(), shape.tile);
    const NumberedTiles tiles(layout, tiling);
    // A CPU's tile is larger than its first-level cache.
    const int grain_bits = by_cell ? 0 : gpu_build ? 16 : 3;
    const Box grains = Box::of_extent(tiling.edge()).coarsened(1 << grain_bits);

    DeviceArray<std::int64_t> order(runtime, store.count());
    DeviceArray<int> device_starts(runtime, tiles.count() + 1);
    {
        DeviceArray<std::uint64_t> keys(runtime, store.count());
        for_each_index("particles: sort keys", runtime, store.count(),
                       MakeKeys{store.arrays(), tiles.numbers(), grain_bits, grains, keys.data(), order.data()});
        sort_by_key(runtime, keys.span(), order.span(),
                    int(std::bit_width(std::uint64_t(tiles.count() * grains.size() - 1) | 1)));
        for_each_index("particles: find bins", runtime, tiles.count() + 1,
                       FindStarts{keys.data(), store.count(), grains.size(), device_starts.data()});
    }
    const std::vector<int> starts = device_starts.to_host();
    store.permute(order.data());

    const int largest = largest_bin(store);
    int binned = 0;
    tiles.for_each([&](std::int64_t number, int box, Index tile) {
        const Box window =
            shape.window_of(tiling.cells_of({tile, tile}) & layout.local_box(box), layout.geometry().active());
        if (starts[number + 1] - starts[number] < greater<std::int64_t>(1, window.size() / 16)) return;
        append_in_pieces(sorted_, {binned, starts[number], 0, {}}, largest);
        binned = starts[number + 1];
        append_in_pieces(sorted_, {starts[number], binned, box, window}, largest);
        window_size_ = greater(window_size_, int(window.size()));
    });
    append_in_pieces(sorted_, {binned, store.count(), 0, {}}, largest);
}

// Sorts once the strays have cost about as much as a sort does.
void Bins::after_move(Store& store, const Layout& layout, std::int64_t strays) {
    constexpr int most_moves = 100;  // for particles that had no windows, and may have gathered since
    const int binned = sorted_.empty() ? 0 : sorted_.back().end;
    strays_ += strays + greater(0, store.count() - binned);
    // In a deposit of many amounts, a stray holds up a whole warp of a GPU.
    const int particles_per_stray = gpu_build && components_ > 1 ? 50 : 10;
    if (++moves_ >= most_moves || strays_ > store.count() / particles_per_stray) sort(store, layout, false);
}

const WorkList& Bins::work_list(const Store& store) {
    if (covered_ == store.capacity()) return *work_list_;
    std::vector<Bin> bins = sorted_;
    append_in_pieces(bins, {bins.empty() ? 0 : bins.back().end, store.capacity(), 0, {}}, largest_bin(store));
    std::vector<WorkBox> work;
    work.reserve(bins.size());
    for (const Bin& bin : bins) work.push_back({Box::of_extent({bin.end - bin.first, 1, 1}), int(work.size())});
    list_ = DeviceArray<Bin>(store.runtime(), bins);
    work_list_ = std::make_shared<WorkList>(store.runtime(), work, Index(1 << 30, 1, 1));
    covered_ = store.capacity();
    return *work_list_;
}

void count_by_tile(const Store& store, const Layout& layout, const Tiling& tiling, int cost,
                   std::vector<TileCost>& costs) {
    if (store.count() == 0) return;
    // Counting a sample spares most of the atomics, which sorted particles all aim at the same few words.
    const int sample = store.count() > 1 << 16 ? 16 : 1;
    const NumberedTiles tiles(layout, tiling);
    DeviceArray<int> device_counts(store.runtime(), tiles.count());
    device_counts.set_to_zero();
    for_each_index("particles: count by tile", store.runtime(), store.count(),
                   Count{store.arrays(), tiles.numbers(), unsigned(sample - 1), device_counts.data()});
    const std::vector<int> counts = device_counts.to_host();
    tiles.for_each([&](std::int64_t number, int /*box*/, Index tile) {
        if (counts[number] > 0) costs.push_back({tile, std::int64_t{counts[number]} * sample * cost});
    });
}

}  // namespace ashlar::detail::inline particles
