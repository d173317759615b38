#pragma once

#include <string_view>

#include "ashlar/io/picture/canvas.hpp"

namespace ashlar::detail::inline io {

/// A small bitmap font whose dots are joined by strokes, so that it is smooth at any size. It has what names and
/// numbers need: letters, digits and `_ . - + =`. Other characters are spaces.
struct Font {
    double pitch = 2;  ///< pixels from dot to dot; a capital is six pitches tall
    double thickness = 1.5;
    Colour colour;

    [[nodiscard]] int width(std::string_view text) const;
    /// `middle` is half way up a capital.
    void draw(Canvas& canvas, int left, int middle, std::string_view text) const;
};

}  // namespace ashlar::detail::inline io
