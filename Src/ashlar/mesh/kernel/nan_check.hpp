#pragma once

#include "ashlar/mesh/field.hpp"

namespace ashlar::detail::inline mesh {

/// If the device is set to check: throws if this rank's part of `field`, with its fresh ghosts, holds a NaN, and
/// blames the kernel `label`. Involves no other rank.
template <FieldValue T>
void check_for_nan(const char* label, const FieldBase& field);

}  // namespace ashlar::detail::inline mesh
