#pragma once

#include "ashlar/device/launch/launch.hpp"

namespace ashlar {

/// Calls `kernel(std::int64_t n)` on the device for each n from 0 to `count` - 1, in any order. No call may touch what
/// another writes.
template <class Kernel>
void for_each_index(const char* label, const Runtime& runtime, std::int64_t count, const Kernel& kernel) {
    detail::require_captures_by_value<Kernel>();
    detail::launch_indices(label, runtime, count, kernel);
}

}  // namespace ashlar
