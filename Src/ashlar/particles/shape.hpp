#pragma once

#include <cstdint>

#include "ashlar/base/index.hpp"

namespace ashlar {

/// How a particle is spread over the points around it: by a B-spline. Each is the number of points along an axis.
enum class Shape : std::uint8_t {
    nearest = 1,
    linear = 2,     ///< cloud in cell
    quadratic = 3,  ///< triangular cloud
    cubic = 4,
    quartic = 5,
};

/// A shape for each axis. A single one serves for all.
struct Shapes {
    ASHLAR_INLINE constexpr Shapes(Shape all = Shape::linear) : widths(int(all)) {}
    ASHLAR_INLINE constexpr Shapes(Shape x, Shape y, Shape z = Shape::linear) : widths(int(x), int(y), int(z)) {}

    friend constexpr bool operator==(const Shapes&, const Shapes&) = default;

    /// @cond LIBRARY
    Index widths;
    /// @endcond
};

}  // namespace ashlar
