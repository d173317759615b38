#pragma once

#include <cstddef>

#include "ashlar/device/launch/atomic.hpp"

namespace ashlar::detail::inline device {

/// Counts up a number in a tile's scratch memory, and returns what it was.
ASHLAR_INLINE int next_in_tile(int& count) {
#if ASHLAR_DEVICE_PASS
    return add_atomically(count, 1);
#else
    return count++;
#endif
}

/// Signed 64-bit counters in a tile's scratch memory, which all of its threads may add to.
///
/// A GPU's shared memory is fast at 32-bit atomics only, so there the halves are kept apart and a carry is passed on.
struct TileCounters {
    std::byte* memory;
    int count;

    /// For a `term` of at most 2^62. Returns 1 or -1 if the counter has wrapped, upwards or downwards.
    ASHLAR_INLINE int add(int n, std::int64_t term) const {
#if ASHLAR_DEVICE_PASS
        const auto low = unsigned(term);
        const unsigned carry = add_atomically(halves()[n], low) + low < low ? 1 : 0;
        const unsigned high = unsigned(term >> 32) + carry;
        const unsigned before = add_atomically(halves()[count + n], high);
        const bool has_wrapped = int(((before + high) ^ before) & ((before + high) ^ high)) < 0;
#else
        const bool has_wrapped = __builtin_add_overflow(wholes()[n], term, wholes() + n);
#endif
        return __builtin_expect(has_wrapped, 0) ? (term < 0 ? -1 : 1) : 0;
    }

    ASHLAR_INLINE std::int64_t operator[](int n) const {
#if ASHLAR_DEVICE_PASS
        return std::int64_t(std::uint64_t{halves()[count + n]} << 32 | halves()[n]);
#else
        return wholes()[n];
#endif
    }

    /// Once this has been called for every n, all counters are zero.
    ASHLAR_INLINE void clear(int n) const { wholes()[n] = 0; }

private:
    ASHLAR_INLINE std::int64_t* wholes() const { return reinterpret_cast<std::int64_t*>(memory); }
    ASHLAR_INLINE unsigned* halves() const { return reinterpret_cast<unsigned*>(memory); }
};

}  // namespace ashlar::detail::inline device
