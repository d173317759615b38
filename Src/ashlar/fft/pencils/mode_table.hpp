#pragma once

#include "ashlar/fft/fft.hpp"

namespace ashlar::detail::inline fft {

/// For languages whose kernels cannot capture `Modes`: each mode's wave vector and weight, as four components.
Field<double> table_of_modes(const Fft& fft);

}  // namespace ashlar::detail::inline fft
