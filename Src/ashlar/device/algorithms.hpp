#pragma once

/// @file
/// Scan, sort and select: by rocPRIM or CUB on a GPU. They involve no other rank, are ordered with the kernels around
/// them, and give the same result on every backend. Each throws for 2^31 items or more.

#include "ashlar/device/device_array.hpp"

namespace ashlar {

/// Replaces each value by the sum of those before it.
void exclusive_scan(const Runtime& runtime, DeviceSpan<std::int64_t> values);

/// Sorts by the lowest `key_bits` of the keys, keeping the order of equal ones. Each value moves with its key. Throws
/// unless there are as many values as keys, and `key_bits` is from 1 to 64.
void sort_by_key(const Runtime& runtime, DeviceSpan<std::uint64_t> keys, DeviceSpan<std::int64_t> values,
                 int key_bits = 64);

/// The positions, ascending, of the flags that are not zero. Waits, to learn how many there are.
DeviceArray<std::int64_t> select(const Runtime& runtime, DeviceSpan<const std::uint8_t> flags);

}  // namespace ashlar
