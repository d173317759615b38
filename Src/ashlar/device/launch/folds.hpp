#pragma once

#include <cstdint>

#include "ashlar/base/math.hpp"
#include "ashlar/device/launch/atomic.hpp"

namespace ashlar::detail::inline device {

// Folds start from zero.
struct WrappingSum {
    ASHLAR_INLINE static std::uint64_t combine(std::uint64_t a, std::uint64_t b) { return a + b; }
    ASHLAR_INLINE static void combine_atomically(std::uint64_t& a, std::uint64_t b) { add_atomically(a, b); }
};

struct Largest {
    ASHLAR_INLINE static std::uint64_t combine(std::uint64_t a, std::uint64_t b) { return greater(a, b); }
    ASHLAR_INLINE static void combine_atomically(std::uint64_t& a, std::uint64_t b) { raise_atomically(a, b); }
};

}  // namespace ashlar::detail::inline device
