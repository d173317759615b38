#pragma once

#include "ashlar/io/picture/canvas.hpp"
#include "ashlar/io/picture/scale.hpp"
#include "ashlar/io/picture/slice.hpp"

namespace ashlar::detail::inline io {

/// The slice with its title, axes and legend: a line plot in 1D, otherwise a colour map with its bar.
Canvas draw_figure(const Slice& slice, const Scale& values, double time, std::int64_t step);

}  // namespace ashlar::detail::inline io
