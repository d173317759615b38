// An object file of its own, so that a test can link another in its place.

#include "ashlar/device/fft/library.hpp"

namespace ashlar::detail::inline device {

bool has_fft_library() { return ASHLAR_HAS_FFT; }

}  // namespace ashlar::detail::inline device
