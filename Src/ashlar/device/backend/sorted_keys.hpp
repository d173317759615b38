#pragma once

// Finding where each run starts in a sorted or counted array.

#include "ashlar/device/device_array.hpp"

namespace ashlar::detail::inline device {

/// Scans counts that end with an extra zero. Waits, and returns their total.
std::int64_t counts_to_starts(const Runtime& runtime, DeviceArray<std::int64_t>& counts);

/// For kernels: how many of `count` sorted keys are below `key`.
ASHLAR_INLINE std::int64_t count_below(const std::uint64_t* keys, std::int64_t count, std::uint64_t key) {
    std::int64_t below = 0;
    while (below < count) {
        const std::int64_t middle = below + (count - below) / 2;
        if (keys[middle] < key)
            below = middle + 1;
        else
            count = middle;
    }
    return below;
}

}  // namespace ashlar::detail::inline device
