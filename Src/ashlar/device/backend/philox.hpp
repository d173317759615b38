#pragma once

#include <cstdint>

#include "ashlar/base/portable.hpp"

#if defined(__AMDGCN__) && defined(__HIP_DEVICE_COMPILE__)
#include <hip/hip_runtime.h>
#include <rocrand/rocrand_philox4x32_10.h>
#endif

namespace ashlar::detail::inline device {

struct PhiloxBlock {
    std::uint64_t low;
    std::uint64_t high;
};

/// Philox4x32-10, of Salmon, Moraes, Dror and Shaw (2011), for the counter `stream` * 2^64 + `position`.
/// rocRAND reaches positions below 2^62.
ASHLAR_INLINE PhiloxBlock philox(std::uint64_t key, std::uint64_t stream, std::uint64_t position) {
    const auto joined = [](std::uint64_t low, std::uint64_t high) { return high << 32 | low; };
#if defined(__AMDGCN__) && defined(__HIP_DEVICE_COMPILE__)
    rocrand_state_philox4x32_10 state;
    rocrand_init(key, stream, 4 * position, &state);
    const uint4 words = rocrand4(&state);
    return {joined(words.x, words.y), joined(words.z, words.w)};
#else
    using Word = std::uint32_t;
    PhiloxBlock block{position, stream};
    for (Word round = 0; round < 10; ++round) {
        const std::uint64_t first = std::uint64_t{0xd2511f53} * Word(block.low);
        const std::uint64_t third = std::uint64_t{0xcd9e8d57} * Word(block.high);
        block = {joined(Word((third ^ block.low) >> 32) ^ (Word(key) + round * 0x9e3779b9), Word(third)),
                 joined(Word((first ^ block.high) >> 32) ^ (Word(key >> 32) + round * 0xbb67ae85), Word(first))};
    }
    return block;
#endif
}

}  // namespace ashlar::detail::inline device
