#include "ashlar/device/launch/tile_shapes.hpp"

#include <charconv>
#include <cstdlib>
#include <string_view>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/device/tile.hpp"

namespace ashlar::detail::inline device {

std::size_t tile_scratch_budget(std::size_t usual) {
    const char* setting = std::getenv("ASHLAR_TILE_SCRATCH_KIB");
    const std::string_view text = setting != nullptr ? setting : "";
    if (text.empty()) return usual;

    constexpr std::size_t most = gpu_build ? shared_memory_bytes >> 10 : 1 << 16;
    std::size_t kibibytes = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), kibibytes);
    if (error != std::errc() || end != text.data() + text.size() || kibibytes < 1 || kibibytes > most)
        fail("ASHLAR_TILE_SCRATCH_KIB is '{}'; set it to a whole number from 1 to {}, or unset it to get {}", text,
             most, usual >> 10);
    return kibibytes << 10;
}

Index choose_tile_extent(const DeviceFacts& device, Index active,
                         const std::function<std::size_t(Index)>& scratch_bytes) {
    const std::size_t budget = device.tile_scratch_bytes;
    Index extent = kernel_tiles.largest(active);
    // At five planes, the faces along each axis nearly fill three rounds of a GPU block's threads.
    if (gpu_build && active.z == 1 && scratch_bytes(extent) > budget && scratch_bytes(extent.with(2, 5)) <= budget)
        return extent.with(2, 5);
    while (scratch_bytes(extent) > budget && extent != 1) {
        // Rows stay twice as long as the other edges.
        const int across = extent.z >= extent.y ? 2 : 1;
        const int axis = extent.x > 2 * extent[across] || extent[across] == 1 ? 0 : across;
        extent = extent.with(axis, extent[axis] / 2);
    }
    return extent;
}

void require_scratch_fits(const char* label, std::size_t bytes) {
    if (gpu_build && bytes > shared_memory_bytes)
        fail("kernel '{}' needs {} bytes of scratch for a single cell, and a tile may have {}; split the kernel", label,
             bytes, shared_memory_bytes);
}

}  // namespace ashlar::detail::inline device
