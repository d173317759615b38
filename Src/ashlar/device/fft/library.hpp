#pragma once

// Whether the build has a library for transforms. This much is in the mesh library, so that a Simulation can ask
// without linking one.

#include <string_view>

namespace ashlar::detail::inline device {

bool has_fft_library();

/// Throws, saying that `user` needs one, unless the build has a library for transforms.
void require_fft(std::string_view user);

}  // namespace ashlar::detail::inline device
