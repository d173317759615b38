#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ashlar/base/box.hpp"

namespace ashlar::detail::inline io {

struct Colour {
    std::uint8_t red = 0;
    std::uint8_t green = 0;
    std::uint8_t blue = 0;

    /// From 0xRRGGBB.
    static constexpr Colour hex(std::uint32_t code) {
        return {std::uint8_t(code >> 16), std::uint8_t(code >> 8), std::uint8_t(code)};
    }

    friend constexpr bool operator==(const Colour&, const Colour&) = default;
};

/// `from` at a share of 0, `to` at 1.
Colour mix(Colour from, Colour to, double share);

/// In pixels from the top left corner. Whole numbers are the centres of pixels.
struct Spot {
    double x = 0;
    double y = 0;
};

struct Segment {
    Spot from;
    Spot to;
};

/// An image being drawn. Pixels are points (x, y, 0), with y downwards; whatever falls outside is left out.
class Canvas {
public:
    Canvas(int width, int height, Colour background)
        : bounds_(Box::of_extent({width, height, 1})), pixels_(bounds_.size(), background) {}

    [[nodiscard]] int width() const { return bounds_.extent().x; }
    [[nodiscard]] int height() const { return bounds_.extent().y; }
    /// Row by row from the top.
    [[nodiscard]] const std::vector<Colour>& pixels() const { return pixels_; }

    void paint(int x, int y, Colour colour, double opacity = 1);
    void fill(const Box& area, Colour colour, double opacity = 1);
    /// Smooth lines with round ends.
    void stroke(std::span<const Segment> segments, double thickness, Colour colour);

private:
    Box bounds_;
    std::vector<Colour> pixels_;
};

/// The pixels from (`left`, `top`) on.
constexpr Box rectangle(int left, int top, int width, int height) {
    return Box::of_extent({width, height, 1}).shifted({left, top, 0});
}

}  // namespace ashlar::detail::inline io
