#pragma once

#include "ashlar/io/picture/palette.hpp"
#include "ashlar/io/picture/scale.hpp"
#include "ashlar/io/picture/slice.hpp"

namespace ashlar::detail::inline io {

/// The pixels that keep the extremes of a line plot off its frame.
inline constexpr int curve_inset = 12;

/// Fills `area` with the values and the particles of a slice: a curve in 1D, and otherwise colours.
void draw_slice(Canvas& canvas, const Box& area, const Slice& slice, const Scale& values, const Palette& palette);

}  // namespace ashlar::detail::inline io
