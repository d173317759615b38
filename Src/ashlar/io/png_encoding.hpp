#pragma once

#include <string>

#include "ashlar/io/canvas.hpp"

namespace ashlar::detail {

/// The bytes of a PNG file. Only in a build with libpng.
std::string encode_png(const Canvas& canvas);

}  // namespace ashlar::detail
