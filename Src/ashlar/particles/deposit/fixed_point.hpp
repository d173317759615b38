#pragma once

// Deposits are summed as integers, which add up alike in any order. A sum has three 64-bit words, each worth 2^32
// times the one before, so that none needs a carry.

#include "ashlar/base/math.hpp"
#include "ashlar/device/launch/atomic.hpp"
#include "ashlar/mesh/view.hpp"

namespace ashlar::detail::inline particles {

/// One point of an array of sums. Its unit is that of the middle word.
struct FixedSum {
    static constexpr int words = 3;
    /// The largest amount is scaled to just below 2 to this power.
    static constexpr int largest_exponent = 60;
    /// A smaller scaled amount has digits that matter below the unit. Dropping them from a larger one costs less than
    /// rounding it did.
    static constexpr double least_whole = 0x1p53;

    const View<std::int64_t>& sums;
    Index point;

    ASHLAR_INLINE void add_whole(std::int64_t units) const {
        const std::int64_t low = std::int32_t(units);
        add(1, low);
        add(2, (units >> 32) + (low < 0 ? 1 : 0));
    }
    /// For less than one unit.
    ASHLAR_INLINE void add_fraction(double units) const { add(0, std::int64_t(units * 0x1p32)); }
    /// Adds `times` * 2^64 units.
    ASHLAR_INLINE void add_wraps(int times) const { add(2, times * (std::int64_t{1} << 32)); }

    /// Rounds alike however the sum is spread over the words.
    ASHLAR_INLINE static double value(std::int64_t fraction, std::int64_t low, std::int64_t high) {
        constexpr std::int64_t digits = 0xffffffff;
        low += fraction >> 32;
        high += low >> 32;
        return (double(high) * 0x1p32 + double(low & digits)) + double(fraction & digits) * 0x1p-32;
    }

private:
    ASHLAR_INLINE void add(int word, std::int64_t term) const {
        if (term != 0) add_atomically(sums(point, word), term);
    }
};

}  // namespace ashlar::detail::inline particles
