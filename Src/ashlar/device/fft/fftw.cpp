// FFTW is given one line at a time, with a plan that it has not timed. So a line's arithmetic depends on its length
// alone, and never on the ranks, the threads or the lines beside it.

#include <cstring>

#include <fftw3.h>

#include "ashlar/base/math.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/device/device_array.hpp"
#include "ashlar/device/fft/batched_fft.hpp"
#include "ashlar/device/launch/threads.hpp"

namespace ashlar::detail::inline device {
namespace {

// Neighbouring lines along a later axis are fetched together, so that each line of the cache is read once.
constexpr int lines_in_bundle = 8;

using Plan = std::unique_ptr<std::remove_pointer_t<fftw_plan>, decltype(&fftw_destroy_plan)>;

fftw_complex* as_complex(double* values) { return reinterpret_cast<fftw_complex*>(values); }

// The lines along one axis: `inner` of them side by side, in each of `outer` blocks.
struct Lines {
    int length;
    bool is_real;
    std::int64_t inner;
    std::int64_t outer;
    Plan forward{nullptr, fftw_destroy_plan};
    Plan backward{nullptr, fftw_destroy_plan};

    [[nodiscard]] std::int64_t coefficients() const { return is_real ? length / 2 + 1 : length; }
    // Of doubles. Without the padding, the lines of a bundle would compete for a few sets of the cache.
    [[nodiscard]] std::int64_t room() const { return round_up<std::int64_t>(2 * coefficients(), 8) + 8; }
    [[nodiscard]] std::int64_t bundles() const { return ceil_divide<std::int64_t>(inner, lines_in_bundle); }

    void plan(const Runtime& runtime) {
        DeviceArray<double> space(runtime, 2 * room());
        double* in = space.data();
        fftw_complex* out = as_complex(in + room());
        forward.reset(is_real ? fftw_plan_dft_r2c_1d(length, in, out, FFTW_ESTIMATE)
                              : fftw_plan_dft_1d(length, as_complex(in), out, FFTW_FORWARD, FFTW_ESTIMATE));
        backward.reset(is_real ? fftw_plan_dft_c2r_1d(length, out, in, FFTW_ESTIMATE)
                               : fftw_plan_dft_1d(length, as_complex(in), out, FFTW_BACKWARD, FFTW_ESTIMATE));
        if (!forward || !backward) fail("FFTW has no plan for a transform of length {}", length);
    }

    void transform_row(bool is_forward, double* row, double* space) const {
        std::memcpy(space, row, 2 * sizeof(double) * coefficients());
        if (is_forward)
            fftw_execute_dft_r2c(forward.get(), space, as_complex(row));
        else
            fftw_execute_dft_c2r(backward.get(), as_complex(space), row);
    }

    template <class Count>
    void transform_bundle(bool is_forward, double* first, Count count, double* space) const {
        const std::int64_t apart = room();
        const std::int64_t stride = 2 * inner;
        double* const results = space + count * apart;
        for (std::int64_t n = 0; n < length; ++n) {
            __builtin_prefetch(first + n * stride + 2 * lines_in_bundle);
            __builtin_prefetch(first + n * stride + 3 * lines_in_bundle);
            for (std::int64_t line = 0; line < count; ++line)
                std::memcpy(space + line * apart + 2 * n, first + n * stride + 2 * line, sizeof(fftw_complex));
        }
        for (std::int64_t line = 0; line < count; ++line)
            fftw_execute_dft((is_forward ? forward : backward).get(), as_complex(space + line * apart),
                             as_complex(results + line * apart));
        for (std::int64_t n = 0; n < length; ++n)
            for (std::int64_t line = 0; line < count; ++line)
                std::memcpy(first + n * stride + 2 * line, results + line * apart + 2 * n, sizeof(fftw_complex));
    }

    void transform(const Runtime& runtime, bool is_forward, double* values) const {
        const std::int64_t jobs = outer * bundles();
        const int threads =
            inner * outer * length < 4096 ? 1 : int(lesser<std::int64_t>(runtime.device_facts().workers, jobs));
        const std::int64_t own = 2 * lesser<std::int64_t>(inner, lines_in_bundle) * room();
        DeviceArray<double> space(runtime, threads * own);
        on_threads(threads, [&](int thread) {
            double* const mine = space.data() + thread * own;
            for (std::int64_t job = jobs * thread / threads; job < jobs * (thread + 1) / threads; ++job) {
                const std::int64_t line = job % bundles() * lines_in_bundle;
                double* const first = values + 2 * (job / bundles() * coefficients() * inner + line);
                if (is_real)
                    transform_row(is_forward, first, mine);
                else if (inner - line >= lines_in_bundle)
                    transform_bundle(is_forward, first, std::integral_constant<int, lines_in_bundle>(), mine);
                else
                    transform_bundle(is_forward, first, inner - line, mine);
            }
        });
    }
};

}  // namespace

struct BatchedFft::Plans {
    Runtime runtime;
    std::vector<Lines> axes{};
};

BatchedFft::BatchedFft(const Runtime& runtime, const FftBatch& batch) : plans_(new Plans{runtime}) {
    std::int64_t inner = batch.is_real ? 1 : batch.count;
    std::int64_t outer = batch.is_real ? batch.count : 1;
    for (const int length : batch.lengths) outer *= length;
    for (const int length : batch.lengths) {
        outer /= length;
        Lines& lines = plans_->axes.emplace_back(Lines{length, batch.is_real && plans_->axes.empty(), inner, outer});
        lines.plan(runtime);
        inner *= lines.coefficients();
    }
}

BatchedFft::~BatchedFft() = default;

void BatchedFft::run(bool is_forward, double* values) const {
    const std::vector<Lines>& axes = plans_->axes;
    for (std::size_t n = 0; n < axes.size(); ++n)
        plans_->runtime.device().run_kernel("fft: FFTW", [&] {
            axes[is_forward ? n : axes.size() - 1 - n].transform(plans_->runtime, is_forward, values);
        });
}

}  // namespace ashlar::detail::inline device
