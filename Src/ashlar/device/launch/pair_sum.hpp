#pragma once

#include "ashlar/base/numerics/exact_sum.hpp"
#include "ashlar/device/launch/atomic.hpp"

// For a function that is seldom called. An AMD GPU inlines it all the same, because any call needs a stack in scratch
// memory.
#ifdef __HIP__
#define ASHLAR_RARE ASHLAR_INLINE
#else
#define ASHLAR_RARE ASHLAR_KERNEL __attribute__((noinline))
#endif

namespace ashlar::detail::inline device {

/// A thread's running sum, exact as an unevaluated pair of doubles. The rare term that the pair cannot take without
/// loss sends the pair to the words of an ExactSum.
struct PairSum {
    double high;
    double low;

    ASHLAR_INLINE void add(double term, std::int64_t* words) {
#ifdef __AMDGCN__
        asm("" : "+v"(term));  // there the intrinsics below are plain operators
#endif
        double carried = 0;
        double lost = 0;
        const double new_high = two_sum(high, term, carried);
        const double new_low = two_sum(low, carried, lost);
        // Overflow, infinity and NaN all make `lost` NaN, and so take the same way out.
        if (lost == 0) {
            *this = {new_high, new_low};
        } else {
            spill(*this, words);
            *this = {term, 0};
        }
    }

    static ASHLAR_RARE void spill(PairSum pair, std::int64_t* words) {
        const auto add = [words](int word, std::int64_t amount) { add_atomically(words[word], amount); };
        ExactSum::split(pair.high, add);
        ExactSum::split(pair.low, add);
    }

    // Knuth's error-free addition. The intrinsics keep a multiplication in the caller from being fused into it.
    ASHLAR_INLINE static double two_sum(double a, double b, double& error) {
#if ASHLAR_DEVICE_PASS
        const double sum = __dadd_rn(a, b);
        const double b_taken = sum - a;
        error = (a - (sum - b_taken)) + __dsub_rn(b, b_taken);
#else
        const double sum = a + b;
        const double b_taken = sum - a;
        error = (a - (sum - b_taken)) + (b - b_taken);
#endif
        return sum;
    }
};

}  // namespace ashlar::detail::inline device
