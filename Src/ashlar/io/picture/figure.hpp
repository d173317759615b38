#pragma once

#include "ashlar/io/picture/palette.hpp"
#include "ashlar/io/picture/scale.hpp"
#include "ashlar/io/picture/slice.hpp"

namespace ashlar::detail::inline io {

/// The slice with its title, axes and legend: a line plot in 1D, otherwise a colour map with its bar. Whatever
/// changes during a run has room kept for it, so that all frames have one size. That size is even, as video encoders
/// need.
Canvas draw_figure(const Slice& slice, const Scale& values, const Palette& palette, double time, std::int64_t step);

}  // namespace ashlar::detail::inline io
