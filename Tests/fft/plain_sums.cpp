// A stand-in for a library of transforms, on the host, which adds up the terms of the definition one by one.

#include <complex>

#include "ashlar/base/math.hpp"
#include "ashlar/device/fft/batched_fft.hpp"
#include "ashlar/device/fft/library.hpp"

namespace ashlar::detail::inline device {
namespace {

using Values = std::vector<std::complex<double>>;

Values transformed(const Values& line, bool is_forward) {
    const std::size_t length = line.size();
    Values turns(length);
    for (std::size_t n = 0; n < length; ++n)
        turns[n] = std::polar(1.0, (is_forward ? -2 : 2) * pi * double(n) / double(length));
    Values sums(length);
    for (std::size_t k = 0; k < length; ++k)
        for (std::size_t n = 0, turn = 0; n < length; ++n, turn += turn + k < length ? k : k - length)
            sums[k] += turns[turn] * line[n];
    return sums;
}

void transform_real_rows(Values& all, int length, bool is_forward) {
    const int half = length / 2 + 1;
    for (auto row = all.begin(); row != all.end(); row += half) {
        auto* reals = reinterpret_cast<double*>(&*row);
        Values line(length);
        for (int n = 0; n < length; ++n)
            line[n] = is_forward ? reals[n] : n < half ? row[n] : std::conj(row[length - n]);
        line = transformed(line, is_forward);
        if (is_forward) std::copy_n(line.begin(), half, row);
        for (int n = 0; n < length && !is_forward; ++n) reals[n] = line[n].real();
    }
}

void transform_lines(Values& all, std::size_t length, std::size_t stride, bool is_forward) {
    for (std::size_t number = 0; number < all.size() / length; ++number) {
        const std::size_t first = number / stride * stride * length + number % stride;
        Values line(length);
        for (std::size_t n = 0; n < length; ++n) line[n] = all[first + n * stride];
        line = transformed(line, is_forward);
        for (std::size_t n = 0; n < length; ++n) all[first + n * stride] = line[n];
    }
}

}  // namespace

bool has_fft_library() { return true; }

struct BatchedFft::Plans {
    Runtime runtime;
    FftBatch batch;
};

BatchedFft::BatchedFft(const Runtime& runtime, const FftBatch& batch) : plans_(new Plans{runtime, batch}) {}
BatchedFft::~BatchedFft() = default;

void BatchedFft::run(bool is_forward, double* values) const {
    const FftBatch& batch = plans_->batch;
    std::vector<std::size_t> strides{std::size_t(batch.is_real ? 1 : batch.count)};
    for (const int length : batch.lengths)
        strides.push_back(strides.back() * (batch.is_real && strides.size() == 1 ? length / 2 + 1 : length));
    Values all(strides.back() * (batch.is_real ? batch.count : 1));
    plans_->runtime.device().download(all.data(), values, all.size() * sizeof(all[0]));
    for (std::size_t n = 0; n < batch.lengths.size(); ++n) {
        const std::size_t axis = is_forward ? n : batch.lengths.size() - 1 - n;
        if (batch.is_real && axis == 0)
            transform_real_rows(all, batch.lengths[0], is_forward);
        else
            transform_lines(all, batch.lengths[axis], strides[axis], is_forward);
    }
    plans_->runtime.device().upload(values, all.data(), all.size() * sizeof(all[0]));
}

}  // namespace ashlar::detail::inline device
