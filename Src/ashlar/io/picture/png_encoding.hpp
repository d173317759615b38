#pragma once

#include <string>

#include "ashlar/io/picture/canvas.hpp"

namespace ashlar::detail::inline io {

/// The bytes of a PNG file. Only in a build with libpng.
std::string encode_png(const Canvas& canvas);

}  // namespace ashlar::detail::inline io
