#pragma once

#include <algorithm>
#include <array>

#include "ashlar/io/picture/canvas.hpp"

namespace ashlar::detail::inline io::palette {

inline constexpr Colour background = Colour::hex(0x14161d);
inline constexpr Colour frame = Colour::hex(0x596070);
inline constexpr Colour title = Colour::hex(0xf2f4f8);
inline constexpr Colour label = Colour::hex(0xb4bbc9);
inline constexpr Colour not_finite = Colour::hex(0x999999);

/// Hues that the colour map lacks, so that outlines show on it.
constexpr Colour of_level(int level) {
    constexpr std::array<std::uint32_t, 6> codes{0x6cb8ff, 0xffffff, 0xffa14a, 0xff5c8a, 0xd9a8ff, 0xe02d2d};
    return Colour::hex(codes[level % codes.size()]);
}

constexpr Colour of_species(int number) {
    constexpr std::array<std::uint32_t, 3> codes{0xff3df0, 0xff2020, 0x000000};
    return Colour::hex(codes[number % codes.size()]);
}

/// From 0 to 1: straight lines between nine evenly spaced colours of viridis (Smith and van der Walt, CC0).
inline Colour of_fraction(double fraction) {
    constexpr std::array<std::uint32_t, 9> codes{0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c,
                                                 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725};
    const double place = fraction * (codes.size() - 1);
    const std::size_t below = std::min(std::size_t(place), codes.size() - 2);
    return mix(Colour::hex(codes[below]), Colour::hex(codes[below + 1]), place - double(below));
}

}  // namespace ashlar::detail::inline io::palette
