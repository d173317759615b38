#pragma once

// How large the tiles of `for_each_tile` are, which follows from the scratch memory that one may use.

#include <functional>

#include "ashlar/base/index.hpp"
#include "ashlar/device/device_facts.hpp"

namespace ashlar::detail {

/// The scratch bytes that a tile should keep to: what ASHLAR_TILE_SCRATCH_KIB in the environment says, or else
/// `usual`. Throws if that is no number, or more than a tile can have.
std::size_t tile_scratch_budget(std::size_t usual);

/// The largest tile that keeps to the device's budget, given the scratch bytes that a tile of some extent needs; at
/// least one cell.
Index choose_tile_extent(const DeviceFacts& device, Index active,
                         const std::function<std::size_t(Index)>& scratch_bytes);

/// Throws if a GPU block could not have so much shared memory.
void require_scratch_fits(const char* label, std::size_t bytes);

}  // namespace ashlar::detail
