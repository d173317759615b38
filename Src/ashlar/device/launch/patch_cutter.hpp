#pragma once

#include <span>

#include "ashlar/device/device_array.hpp"
#include "ashlar/device/launch/patch.hpp"

namespace ashlar::detail::inline device {

/// Cuts boxes into a GPU's patches. A box's patches come in rounds that do not depend on each other, so that the
/// threads of a kernel can share them.
struct PatchCutter {
    Index tile_extent = 0;  ///< for a tile kernel; otherwise each thread takes a column of points
    int column_depth = 1;
    int thread_bits = 0;  ///< the binary logarithm of the threads of a patch
    Unaligned unaligned{};

    class OfBox;
};

class PatchCutter::OfBox {
public:
    ASHLAR_INLINE OfBox(const PatchCutter& cutter, const WorkBox& work)
        : work_(work), tile_extent_(cutter.tile_extent) {
        const Index extent = work.box.extent();
        if (tile_extent_ != 0) {
            tiles_ = all_at_most(extent, tile_extent_) ? 1 : floor_divide(extent - 1, tile_extent_) + 1;
            last_blocks_ = tiles_.x * tiles_.y * tiles_.z;
            return;
        }
        constexpr int sector = sector_bytes / sizeof(double);
        const bool is_padded = extent.x >= 8 * sector;
        lead_ = is_padded ? round_up(cutter.unaligned.points, sector) - cutter.unaligned.points : 0;
        const int width = is_padded ? round_up(lead_ + extent.x, sector) : extent.x;
        // The last strip takes what would be a sliver.
        strips_ = greater(1, (width - strip_width / 4 + strip_width - 1) / strip_width);
        last_width_ = width - (strips_ - 1) * strip_width;
        const int rows = extent.y * (cutter.column_depth == 1 ? extent.z : ceil_divide(extent.z, cutter.column_depth));
        const auto blocks_for = [&](std::int64_t columns) {
            return int((columns * rows - 1) >> cutter.thread_bits) + 1;
        };
        blocks_ = blocks_for(strip_width);
        last_blocks_ = blocks_for(last_width_);
    }

    [[nodiscard]] ASHLAR_INLINE int patch_count() const { return (strips_ - 1) * blocks_ + last_blocks_; }
    [[nodiscard]] ASHLAR_INLINE int rounds() const { return strips_ > 1 ? blocks_ : last_blocks_; }

    /// Writes those of one round to their places among the box's `patches`.
    ASHLAR_INLINE void write(int round, Patch* patches) const {
        if (tile_extent_ != 0) {
            const Index lo = work_.box.lo + (round == 0 ? 0
                                                        : Index(round % tiles_.x, round / tiles_.x % tiles_.y,
                                                                round / (tiles_.x * tiles_.y)) *
                                                              tile_extent_);
            patches[round] = {{lo, lo + lesser(tile_extent_ - 1, work_.box.hi - lo)}, work_.item, 0, 0, 0};
            return;
        }
        // All strips advance through the rows together.
        const auto last_before = [&](std::int64_t n) {
            return int(strips_ > 1 ? (n * last_blocks_ + blocks_ - 1) / blocks_ : n);
        };
        int block = last_before(round);
        Patch* next = patches + round * (strips_ - 1) + block;
        for (int strip = 0; strip < strips_ - 1; ++strip) *next++ = in_strip(strip, strip_width, round);
        for (const int end = last_before(round + 1); block < end; ++block)
            *next++ = in_strip(strips_ - 1, last_width_, block);
    }

private:
    // Narrow enough that a block spans a few rows, whose neighbours in y then come from its own cache.
    static constexpr int strip_width = 64;

    [[nodiscard]] ASHLAR_INLINE Patch in_strip(int strip, int columns, int block) const {
        const int lo = work_.box.lo.x - lead_ + strip * strip_width;
        const int hi = lo + columns - 1;
        Box points = work_.box;
        points.lo.x = greater(lo, points.lo.x);
        points.hi.x = lesser(hi, points.hi.x);
        return {points, work_.item, unsigned(block), unsigned(points.lo.x - lo), unsigned(hi - points.hi.x)};
    }

    WorkBox work_;
    Index tile_extent_;
    Index tiles_ = 1;
    int lead_ = 0;
    int strips_ = 1;
    int last_width_ = 0;
    int blocks_ = 0;  // of each strip but the last
    int last_blocks_ = 0;
};

/// The patches of all boxes that are not empty, in order. A long list is made on the GPU, which spares the host the
/// time to write and upload it at every regrid.
DeviceArray<Patch> cut_for_gpu(const Runtime& runtime, const PatchCutter& cutter, std::span<const WorkBox> work);

}  // namespace ashlar::detail::inline device
