#pragma once

#include <cstdint>

namespace ashlar {

/// How a particle is spread over the points around it. Each is the number of points along an axis.
enum class Shape : std::uint8_t {
    nearest = 1,
    linear = 2,     ///< cloud in cell
    quadratic = 3,  ///< triangular cloud
};

}  // namespace ashlar
