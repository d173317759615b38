#pragma once

// All that Ashlar asks of FFTW, cuFFT or rocFFT. Each has a file in this folder, and one of those is built.

#include <vector>

#include "ashlar/device/runtime.hpp"

namespace ashlar::detail::inline device {

/// Arrays of one shape in one block of memory. A complex number is two doubles.
struct FftBatch {
    /// Along each axis, fastest first.
    std::vector<int> lengths;
    std::int64_t count;
    /// Real arrays follow one another, and each of their rows has room for its `length / 2 + 1` complex coefficients.
    /// Complex arrays are interleaved: the first values of all come before any second one.
    bool is_real;
};

/// Discrete Fourier transforms in place, without scaling, in order with the kernels around them.
class BatchedFft {
public:
    BatchedFft(const Runtime& runtime, const FftBatch& batch);
    BatchedFft(const BatchedFft&) = delete;
    BatchedFft& operator=(const BatchedFft&) = delete;
    ~BatchedFft();

    /// The forward transform has the negative exponent. `values` is the start of a DeviceArray.
    void run(bool is_forward, double* values) const;

private:
    struct Plans;
    std::unique_ptr<Plans> plans_;
};

}  // namespace ashlar::detail::inline device
