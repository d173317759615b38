#pragma once

#include <bit>
#include <cstdint>

#include "ashlar/device/backend/gpu_runtime.hpp"

namespace ashlar::detail::inline device {

/// Four 32-bit values that a GPU moves in one instruction, from or to an address that is a multiple of 16.
template <class T>
struct alignas(16) Quad {
    T at[4];

#ifdef __CUDA_ARCH__
    // As two long words, because nvcc splits a load of four of which only two are used.
    __device__ static Quad load(const T* from) {
        ulonglong2 words = *reinterpret_cast<const ulonglong2*>(from);
        asm("" : "+l"(words.x), "+l"(words.y));
        const auto half = [](unsigned long long word, int n) { return std::bit_cast<T>(unsigned(word >> 32 * n)); };
        return {{half(words.x, 0), half(words.x, 1), half(words.y, 0), half(words.y, 1)}};
    }
    __device__ void store(T* to) const {
        const auto word = [](T low, T high) {
            return std::uint64_t{std::bit_cast<unsigned>(high)} << 32 | std::bit_cast<unsigned>(low);
        };
        ulonglong2 words{word(at[0], at[1]), word(at[2], at[3])};
        asm("" : "+l"(words.x), "+l"(words.y));
        *reinterpret_cast<ulonglong2*>(to) = words;
    }
#else
    ASHLAR_INLINE static Quad load(const T* from) { return *reinterpret_cast<const Quad*>(from); }
    ASHLAR_INLINE void store(T* to) const { *reinterpret_cast<Quad*>(to) = *this; }
#endif
};

}  // namespace ashlar::detail::inline device
