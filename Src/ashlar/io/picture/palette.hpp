#pragma once

#include <algorithm>
#include <array>

#include "ashlar/io/image.hpp"
#include "ashlar/io/picture/canvas.hpp"

namespace ashlar::detail::inline io {

/// The colours of a picture.
class Palette {
public:
    static constexpr Colour frame = Colour::hex(0x596070);
    /// Of a value that the scale has no place for.
    static constexpr Colour off_scale = Colour::hex(0x999999);

    static constexpr Colour body = Colour::hex(0x6e7480);

    explicit Palette(const ImageOptions& options)
        : is_light_(options.light_background), diverges_(options.colours == ColourMap::diverging) {}

    [[nodiscard]] Colour background() const { return Colour::hex(is_light_ ? 0xffffff : 0x14161d); }
    [[nodiscard]] Colour title() const { return Colour::hex(is_light_ ? 0x000000 : 0xf2f4f8); }
    [[nodiscard]] Colour label() const { return Colour::hex(is_light_ ? 0x22262e : 0xb4bbc9); }

    /// Hues that the colour map and the background lack, so that outlines show on both.
    [[nodiscard]] Colour of_level(int level) const {
        using Codes = std::array<std::uint32_t, 6>;
        const Codes codes = diverges_   ? Codes{0x3c8dde, 0x1a9850, 0xe6a800, 0x9b59ff, 0x00b3b3, 0x7a7a7a}
                            : is_light_ ? Codes{0x1f6fd0, 0xff7a00, 0xe0218a, 0x9b59ff, 0xe02d2d, 0x7a7a7a}
                                        : Codes{0x6cb8ff, 0xffffff, 0xffa14a, 0xff5c8a, 0xd9a8ff, 0xe02d2d};
        return Colour::hex(codes[level % codes.size()]);
    }

    static constexpr Colour of_species(int number) {
        constexpr std::array<std::uint32_t, 3> codes{0xff3df0, 0xff2020, 0x000000};
        return Colour::hex(codes[number % codes.size()]);
    }

    /// From 0 to 1: straight lines between nine evenly spaced colours of viridis (Smith and van der Walt, CC0), or of
    /// the cool-to-warm map (Moreland 2009).
    [[nodiscard]] Colour of_fraction(double fraction) const {
        using Codes = std::array<std::uint32_t, 9>;
        const Codes codes =
            diverges_ ? Codes{0x3b4cc0, 0x6282ea, 0x8db0fe, 0xb8d0f9, 0xdddddd, 0xf5c4ad, 0xf49a7b, 0xde604d, 0xb40426}
                      : Codes{0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725};
        const double place = fraction * (codes.size() - 1);
        const std::size_t below = std::min(std::size_t(place), codes.size() - 2);
        return mix(Colour::hex(codes[below]), Colour::hex(codes[below + 1]), place - double(below));
    }

private:
    bool is_light_;
    bool diverges_;
};

}  // namespace ashlar::detail::inline io
