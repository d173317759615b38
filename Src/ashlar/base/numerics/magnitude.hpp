#pragma once

// Magnitudes as their bits, which order as the numbers do, with NaN above infinity, and compare without trapping.

#include "ashlar/base/math.hpp"

namespace ashlar::detail::inline base {

ASHLAR_INLINE std::uint64_t magnitude_bits(double value) { return std::bit_cast<std::uint64_t>(value) << 1 >> 1; }

ASHLAR_INLINE bool is_finite(double value) { return magnitude_bits(value) >> 52 != 0x7ff; }
ASHLAR_INLINE bool is_finite(float value) { return std::bit_cast<std::uint32_t>(value) << 1 >> 24 != 0xff; }

}  // namespace ashlar::detail::inline base
