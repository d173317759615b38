#pragma once

// How a box is cut into patches, each of which one GPU block or one CPU thread takes.

#include <vector>

#include "ashlar/base/box.hpp"

namespace ashlar::detail::inline device {

/// A GPU block has this many threads, each of which takes a column of points along z.
inline constexpr int block_threads = 128;
inline constexpr int deepest_column = 8;

/// The unit in which a GPU moves memory. Writing only a part of one costs far more than writing all of it.
inline constexpr int sector_bytes = 32;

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

/// How many points of each row lie before the first aligned one.
struct Unaligned {
    int points = 0;
};

/// Each of these appends the patches of `work`. For a CPU's loops, of about `target_points` each:
void cut_for_cpu(const WorkBox& work, int target_points, std::vector<Patch>& patches);
/// For a CPU's tile kernel.
void cut_into_tiles(const WorkBox& work, Index extent, std::vector<Patch>& patches);

}  // namespace ashlar::detail::inline device
