#pragma once

#include "ashlar/base/numerics/magnitude.hpp"
#include "ashlar/device/launch/launch.hpp"

namespace ashlar::detail::inline multigrid {

/// Over all ranks, from each one's `magnitude_bits`. Collective.
inline double largest_magnitude(const Runtime& runtime, std::uint64_t here) {
    return std::bit_cast<double>(runtime.ranks().max(std::int64_t(here)));
}

}  // namespace ashlar::detail::inline multigrid
