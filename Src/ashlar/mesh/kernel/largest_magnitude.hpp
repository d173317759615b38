#pragma once

#include <bit>
#include <vector>

#include "ashlar/base/numerics/magnitude.hpp"
#include "ashlar/mesh/field.hpp"

namespace ashlar::detail::inline mesh {

/// Over all ranks, from each one's `magnitude_bits`. Collective.
inline double largest_magnitude(const Runtime& runtime, std::uint64_t here) {
    return std::bit_cast<double>(runtime.ranks().max(std::int64_t(here)));
}

/// Of all valid values of some fields of one runtime, in one wait: NaN if any is. Fields of integers are left out.
/// Collective.
double largest_magnitude(const char* label, const std::vector<const FieldBase*>& fields);

}  // namespace ashlar::detail::inline mesh
