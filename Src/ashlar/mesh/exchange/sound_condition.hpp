#pragma once

#include "ashlar/base/numerics/magnitude.hpp"
#include "ashlar/mesh/boundary.hpp"

namespace ashlar::detail::inline mesh {

/// Whether it is finite and bounds the solution.
ASHLAR_INLINE bool is_sound(WallCondition condition) {
    const auto [a, b, value] = condition;
    return is_finite(a) && is_finite(b) && is_finite(value) && (a != 0 || b != 0) &&
           (a == 0 || b == 0 || (a < 0) == (b < 0));
}
inline constexpr const char* sound_conditions =
    "in a u + b du/dn = value, where n points out of the domain, all must be finite, and a and b neither both zero "
    "nor of opposite signs";

}  // namespace ashlar::detail::inline mesh
