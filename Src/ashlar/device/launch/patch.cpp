#include "ashlar/device/launch/patch.hpp"

#include <algorithm>

#include "ashlar/base/numerics/box_lists.hpp"

namespace ashlar::detail::inline device {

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
void cut_for_cpu(const WorkBox& work, int target_points, std::vector<Patch>& patches) {
    if (work.box.size() <= target_points) return patches.push_back({work.box, work.item, 0, 0, 0});
    constexpr int plane_points = 16384;
    const int x = std::min(work.box.extent().x, target_points);
    const int y = std::clamp(std::min(plane_points, target_points) / x, 1, work.box.extent().y);
    cut_into_tiles(work, {x, y, std::max(1, target_points / (x * y))}, patches);
}

void cut_into_tiles(const WorkBox& work, Index extent, std::vector<Patch>& patches) {
    for_each_piece(work.box, extent, [&](const Box& piece) { patches.push_back({piece, work.item, 0, 0, 0}); });
}

}  // namespace ashlar::detail::inline device
