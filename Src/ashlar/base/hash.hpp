#pragma once

#include <cstdint>

#include "ashlar/base/portable.hpp"

namespace ashlar {

/// Steele, Lea and Flood's SplitMix64: a bijection in which each input bit affects every output bit.
ASHLAR_INLINE constexpr std::uint64_t mix_bits(std::uint64_t key) {
    key += 0x9e3779b97f4a7c15;
    key = (key ^ (key >> 30)) * 0xbf58476d1ce4e5b9;
    key = (key ^ (key >> 27)) * 0x94d049bb133111eb;
    return key ^ (key >> 31);
}

}  // namespace ashlar
