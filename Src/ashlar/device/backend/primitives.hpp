#pragma once

// The backends' side of algorithms.hpp, for arguments that have been checked and are not empty. Private to this layer.

#include "ashlar/device/device_array.hpp"

namespace ashlar::detail::inline device {

struct KeyedValues {
    std::uint64_t* keys;
    std::int64_t* values;
};

void scan_in_place(const Runtime& runtime, std::int64_t* values, int count);

/// Returns whichever of the two then holds the result.
KeyedValues radix_sort(const Runtime& runtime, KeyedValues items, KeyedValues spare, int count, int key_bits);

/// Returns how many positions it wrote.
std::int64_t select_positions(const Runtime& runtime, const std::uint8_t* flags, std::int64_t* positions, int count);

}  // namespace ashlar::detail::inline device
