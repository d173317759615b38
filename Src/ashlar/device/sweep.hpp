#pragma once

#include <span>

#include "ashlar/base/box.hpp"
#include "ashlar/device/device_array.hpp"

namespace ashlar::detail {

/// A GPU block has this many threads, each of which takes a column of points along z.
inline constexpr int block_threads = 128;
inline constexpr int deepest_column = 8;

/// The unit in which a GPU moves memory. Writing only a part of one costs far more than writing all of it.
inline constexpr int sector_bytes = 32;

/// Whether a launcher's body runs over whole boxes, and so repays an unrolled loop on a GPU. Other bodies meet thin
/// slabs, and repay a loop for short rows on the CPU. Compiling both for every body would double the build time.
template <class Body>
inline constexpr bool covers_whole_boxes = false;

/// One unit of work: for a CPU thread or a tile kernel all of `box`, for a GPU block some of its columns.
struct alignas(32) Patch {
    Box box;
    int item;
    unsigned block : 28;  ///< among those that share the box
    // Idle columns before and after each row, which keep groups of threads to whole sectors of doubles.
    unsigned lead : 2;
    unsigned tail : 2;
};

/// Points that belong to `item`, a number that means something to the kernel: a box, a copy record.
struct WorkBox {
    Box box;
    int item;
};

struct Unaligned {
    int points = 0;
};

/// Any number of boxes, cut into patches so that one launch covers them all. Built once and kept on the device.
class Sweep {
public:
    /// For kernels that take one point at a time. Fields are aligned `unaligned.points` into each row.
    Sweep(const Runtime& runtime, std::span<const WorkBox> work, Unaligned unaligned = {});
    /// For kernels that take whole tiles, of at most `tile_extent`.
    Sweep(const Runtime& runtime, std::span<const WorkBox> work, Index tile_extent);

    [[nodiscard]] const Runtime& runtime() const { return runtime_; }
    [[nodiscard]] const Patch* patches() const { return patches_.data(); }
    [[nodiscard]] int size() const { return int(patches_.size()); }

    /// On a GPU: the points in a column. Deep columns share the cost of finding a box; shallow ones spread a small
    /// job over the whole device.
    [[nodiscard]] int column_depth() const { return column_depth_; }

    /// On the CPU: how many threads are worth waking, and the run of patches that each takes.
    [[nodiscard]] int threads() const { return int(shares_.size()) - 1; }
    [[nodiscard]] std::span<const Patch> share(int thread) const {
        return {patches() + shares_[thread], patches() + shares_[thread + 1]};
    }

private:
    void adopt(const std::vector<Patch>& patches);

    Runtime runtime_;
    DeviceArray<Patch> patches_;
    int column_depth_ = 1;
    std::vector<int> shares_;
};

}  // namespace ashlar::detail
