#include "ashlar/base/support/fail.hpp"
#include "ashlar/device/fft/batched_fft.hpp"

namespace ashlar::detail::inline device {

struct BatchedFft::Plans {};

BatchedFft::BatchedFft(const Runtime& /*runtime*/, const FftBatch& /*batch*/) {
    fail("this build has no library for Fourier transforms");
}

BatchedFft::~BatchedFft() = default;

// NOLINTNEXTLINE(readability-convert-member-functions-to-static)
void BatchedFft::run(bool /*is_forward*/, double* /*values*/) const {}

}  // namespace ashlar::detail::inline device
