#pragma once

// The shapes of all tiles, and the scratch memory that one may use.

#include <functional>

#include "ashlar/base/config.hpp"
#include "ashlar/base/index.hpp"
#include "ashlar/device/device_facts.hpp"

namespace ashlar::detail::inline device {

/// The shared memory that every GPU grants a block.
inline constexpr std::size_t shared_memory_bytes = 48 << 10;

/// The largest extents of one kind of tile, in one, two and three dimensions. They were tuned on an H100 and on x86.
struct TileShapes {
    Index on_gpu[3];
    Index on_cpu[3];

    [[nodiscard]] constexpr Index largest(Index active) const {
        return (gpu_build ? on_gpu : on_cpu)[active.y + active.z];
    }
};

/// Of `for_each_tile`. Routines that run on the host take the CPU's on any backend.
inline constexpr TileShapes kernel_tiles{{{1024, 1, 1}, {32, 32, 1}, {16, 8, 8}},
                                         {{4096, 1, 1}, {256, 16, 1}, {128, 16, 8}}};
/// Of the multigrid cycle, whose single precision fits more points.
inline constexpr TileShapes multigrid_tiles{{{1024, 1, 1}, {64, 32, 1}, {128, 4, 8}},
                                            {{4096, 1, 1}, {1024, 64, 1}, {256, 16, 16}}};
/// The smoother's on a large 3D grid on a GPU. It has less halo for its threads, but wastes more at ragged edges.
inline constexpr Index large_grid_smoother_tile{128, 6, 5};
/// The edge, in fine faces, of a tile of the interface between two levels.
inline constexpr int interface_tile_edge = 16;

/// The scratch bytes that a tile should keep to: what ASHLAR_TILE_SCRATCH_KIB in the environment says, or else
/// `usual`. Throws if that is no number, or more than a tile can have.
std::size_t tile_scratch_budget(std::size_t usual);

/// The largest tile that keeps to the device's budget, given the scratch bytes that a tile of some extent needs; at
/// least one cell.
Index choose_tile_extent(const DeviceFacts& device, Index active,
                         const std::function<std::size_t(Index)>& scratch_bytes);

/// Throws if a GPU block could not have so much shared memory.
void require_scratch_fits(const char* label, std::size_t bytes);

}  // namespace ashlar::detail::inline device
