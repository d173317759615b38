#include "ashlar/device/sweep.hpp"

#include <algorithm>

namespace ashlar::detail {
namespace {

// Strips narrow enough that a block spans a few rows, whose neighbours in y then come from its own cache.
void cut_for_gpu(const WorkBox& work, int column_depth, Unaligned unaligned, std::vector<Patch>& patches) {
    constexpr int strip_width = 64;
    constexpr int sector = sector_bytes / sizeof(double);
    const Box& box = work.box;
    const bool is_padded = box.extent().x >= 8 * sector;
    const int lead = is_padded ? round_up(unaligned.points, sector) - unaligned.points : 0;
    const int width = is_padded ? round_up(lead + box.extent().x, sector) : box.extent().x;
    // The last strip takes what would be a sliver.
    const int strips = std::max(1, ceil_divide(width - strip_width / 4, strip_width));
    const int last_width = width - (strips - 1) * strip_width;
    const int rows = box.extent().y * ceil_divide(box.extent().z, column_depth);
    const auto blocks_for = [&](int columns) {
        return ceil_divide(std::int64_t{columns} * rows, std::int64_t{block_threads});
    };
    const std::int64_t blocks = blocks_for(strip_width);
    const std::int64_t last_blocks = blocks_for(last_width);
    const int first_x = box.lo.x - lead;
    const auto append = [&](int strip, int columns, std::int64_t block) {
        const int lo = first_x + strip * strip_width;
        const int hi = lo + columns - 1;
        const Box points = box.with(0, std::max(lo, box.lo.x), std::min(hi, box.hi.x));
        patches.push_back({points, work.item, unsigned(block), unsigned(points.lo.x - lo), unsigned(hi - points.hi.x)});
    };
    // All strips advance through the rows together.
    std::int64_t last_block = 0;
    for (std::int64_t block = 0; strips > 1 && block < blocks; ++block) {
        for (int strip = 0; strip < strips - 1; ++strip) append(strip, strip_width, block);
        for (; last_block * blocks < (block + 1) * last_blocks; ++last_block)
            append(strips - 1, last_width, last_block);
    }
    for (; last_block < last_blocks; ++last_block) append(strips - 1, last_width, last_block);
}

// Whole rows, so that they vectorise and stream; few enough of them that a stencil's planes stay in cache.
Index cpu_patch_extent(const Box& box, int target_points) {
    constexpr int plane_points = 16384;
    const int x = std::min(box.extent().x, target_points);
    const int y = std::clamp(std::min(plane_points, target_points) / x, 1, box.extent().y);
    return {x, y, std::max(1, target_points / (x * y))};
}

void cut(const WorkBox& work, Index extent, std::vector<Box>& pieces, std::vector<Patch>& patches) {
    pieces.clear();
    chop(work.box, extent, pieces);
    for (const Box& piece : pieces) patches.push_back({piece, work.item, 0, 0, 0});
}

// In units of one point. Starting a row costs about a cache line's worth.
std::int64_t cpu_cost(const Patch& patch) { return (patch.box.extent() + Index(8, 0, 0)).product() + 64; }

}  // namespace

Sweep::Sweep(const Runtime& runtime, std::span<const WorkBox> work, Unaligned unaligned) : runtime_(runtime) {
    std::int64_t points = 0;
    for (const WorkBox& part : work) points += part.box.size();
    const std::int64_t patches_per_thread = 16;
    const auto target_points =
        int(std::clamp<std::int64_t>(points / (patches_per_thread * runtime.device_facts().workers), 2048, 1 << 20));

    const std::int64_t resident_threads = std::int64_t{1024} * runtime.device_facts().workers;
    while (column_depth_ < deepest_column && points >= 2 * column_depth_ * resident_threads) column_depth_ *= 2;

    std::vector<Patch> patches;
    patches.reserve(work.size() +
                    (gpu_build ? 2 * points / (std::int64_t{block_threads} * column_depth_) : points / target_points));
    std::vector<Box> pieces;
    for (const WorkBox& part : work) {
        if (part.box.empty()) continue;
        if (gpu_build)
            cut_for_gpu(part, column_depth_, unaligned, patches);
        else if (part.box.size() <= target_points)
            patches.push_back({part.box, part.item, 0, 0, 0});
        else
            cut(part, cpu_patch_extent(part.box, target_points), pieces, patches);
    }
    adopt(patches);
}

Sweep::Sweep(const Runtime& runtime, std::span<const WorkBox> work, Index tile_extent) : runtime_(runtime) {
    std::vector<Patch> patches;
    std::vector<Box> pieces;
    for (const WorkBox& part : work) cut(part, tile_extent, pieces, patches);
    adopt(patches);
}

void Sweep::adopt(const std::vector<Patch>& patches) {
    patches_ = DeviceArray<Patch>(runtime_, patches);
    if (gpu_build) return;

    // Consecutive patches of equal cost: a thread then meets the same boxes, still in its cache, in every kernel.
    constexpr std::int64_t least_cost_per_thread = 4096;
    std::int64_t total = 0;
    for (const Patch& patch : patches) total += cpu_cost(patch);
    const auto threads = std::clamp<std::int64_t>(total / least_cost_per_thread, 1, runtime_.device_facts().workers);
    std::int64_t before = 0;
    shares_.push_back(0);
    for (int n = 0; n < size(); ++n) {
        const std::int64_t middle = before + cpu_cost(patches[n]) / 2;
        while (std::ssize(shares_) <= middle * threads / total) shares_.push_back(n);
        before += cpu_cost(patches[n]);
    }
    shares_.resize(threads + 1, size());
}

}  // namespace ashlar::detail
