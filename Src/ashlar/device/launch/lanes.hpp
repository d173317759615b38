#pragma once

// Threads that share the work of one point, and combine what they find. `Lanes` is one of these two.

#include <bit>

#include "ashlar/base/box.hpp"
#include "ashlar/base/portable.hpp"

#if ASHLAR_GPU_COMPILER
#include "ashlar/device/backend/gpu_runtime.hpp"
#endif

namespace ashlar::detail::inline device {

struct OneLane {
    static constexpr int count = 1;
    static constexpr int own = 0;

    static Box widened(const Box& box) { return box; }
    ASHLAR_INLINE static int point_of(int i) { return i; }
    ASHLAR_INLINE static OneLane of(int /*i*/) { return {}; }

    template <class T, class Combine>
    ASHLAR_INLINE static T combined(T mine, const Combine& /*combine*/) {
        return mine;
    }
};

/// Neighbouring threads of a GPU. A launch over `widened` boxes gives them the same `point_of(i)`, and all of them must
/// reach each call of `combined`.
struct EightLanes {
    static constexpr int count = 8;

    int own;

    static Box widened(const Box& box) { return box.refined({count, 1, 1}); }
    ASHLAR_INLINE static int point_of(int i) { return i >> 3; }
    ASHLAR_INLINE static EightLanes of(int i) { return {i & 7}; }

    /// Of all lanes' `mine`, by a `combine` for which order does not matter.
    template <class T, class Combine>
    ASHLAR_INLINE static T combined(T mine, [[maybe_unused]] const Combine& combine) {
#if ASHLAR_DEVICE_PASS
        struct Words {
            unsigned at[sizeof(T) / sizeof(unsigned)];
        };
        ASHLAR_UNROLL
        for (int distance = 1; distance < count; distance *= 2) {
            auto other = std::bit_cast<Words>(mine);
            for (unsigned& word : other.at) {
#ifdef __CUDA_ARCH__
                word = __shfl_xor_sync(0xffU << (threadIdx.x & 24), word, distance);
#else
                word = __shfl_xor(word, distance);
#endif
            }
            mine = combine(mine, std::bit_cast<T>(other));
        }
#endif
        return mine;
    }
};

}  // namespace ashlar::detail::inline device
