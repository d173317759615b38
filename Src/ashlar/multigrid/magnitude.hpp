#pragma once

// Magnitudes as their bits, which order as the numbers do, with NaN above infinity, and compare without trapping.

#include <bit>

#include "ashlar/device/launch.hpp"

namespace ashlar::detail {

ASHLAR_INLINE std::uint64_t magnitude_bits(double value) { return std::bit_cast<std::uint64_t>(value) << 1 >> 1; }

ASHLAR_INLINE bool is_finite(double value) { return magnitude_bits(value) >> 52 != 0x7ff; }

/// Over all ranks, from each one's `magnitude_bits`. Collective.
inline double largest_magnitude(const Runtime& runtime, std::uint64_t here) {
    return std::bit_cast<double>(runtime.ranks().max(std::int64_t(here)));
}

}  // namespace ashlar::detail
