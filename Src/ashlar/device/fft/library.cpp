#include "ashlar/device/fft/library.hpp"

#include "ashlar/base/config.hpp"
#include "ashlar/base/support/fail.hpp"

namespace ashlar::detail::inline device {

void require_fft(std::string_view user) {
    if (!has_fft_library())
        fail(
            "{} needs a library for Fourier transforms, and this build has none; install {}, and configure with "
            "-DASHLAR_FFT=ON",
            user,
            !gpu_build    ? "FFTW 3"
            : ASHLAR_NVCC ? "cuFFT"
                          : "rocFFT");
}

}  // namespace ashlar::detail::inline device
