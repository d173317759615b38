#include <rocfft/rocfft.h>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/device/device_array.hpp"
#include "ashlar/device/fft/batched_fft.hpp"

namespace ashlar::detail::inline device {
namespace {

#define ASHLAR_ROCFFT(name, ...) check(rocfft_##name(__VA_ARGS__), #name)

void check(rocfft_status status, const char* call) {
    if (status != rocfft_status_success) fail("the call rocfft_{} failed with the status {}", call, int(status));
}

template <class Object>
using Owner = std::unique_ptr<Object, rocfft_status (*)(Object*)>;

// How a batch lies in memory on one side of a transform, in values of that side.
struct Strides {
    rocfft_array_type type;
    std::vector<std::size_t> along{};
    std::size_t between = 1;

    static Strides of(const FftBatch& batch, bool is_spectrum) {
        Strides strides{!batch.is_real ? rocfft_array_type_complex_interleaved
                        : is_spectrum  ? rocfft_array_type_hermitian_interleaved
                                       : rocfft_array_type_real};
        std::size_t stride = batch.is_real ? 1 : batch.count;
        for (const int length : batch.lengths) {
            strides.along.push_back(stride);
            stride *= batch.is_real && strides.along.size() == 1 ? (length / 2 + 1) * (is_spectrum ? 1 : 2) : length;
        }
        if (batch.is_real) strides.between = stride;
        return strides;
    }
};

Owner<rocfft_plan_t> make_plan(const FftBatch& batch, bool is_forward) {
    // It is never cleaned up, since the program may be using rocFFT too.
    [[maybe_unused]] static const bool is_set_up = (check(rocfft_setup(), "setup"), true);

    rocfft_plan_description made = nullptr;
    ASHLAR_ROCFFT(plan_description_create, &made);
    const Owner<rocfft_plan_description_t> description(made, rocfft_plan_description_destroy);
    const Strides in = Strides::of(batch, !is_forward);
    const Strides out = Strides::of(batch, is_forward);
    ASHLAR_ROCFFT(plan_description_set_data_layout, made, in.type, out.type, nullptr, nullptr, in.along.size(),
                  in.along.data(), in.between, out.along.size(), out.along.data(), out.between);

    const auto real = is_forward ? rocfft_transform_type_real_forward : rocfft_transform_type_real_inverse;
    const auto complex = is_forward ? rocfft_transform_type_complex_forward : rocfft_transform_type_complex_inverse;
    const std::vector<std::size_t> lengths(batch.lengths.begin(), batch.lengths.end());
    rocfft_plan plan = nullptr;
    ASHLAR_ROCFFT(plan_create, &plan, rocfft_placement_inplace, batch.is_real ? real : complex, rocfft_precision_double,
                  lengths.size(), lengths.data(), batch.count, made);
    return {plan, rocfft_plan_destroy};
}

}  // namespace

struct BatchedFft::Plans {
    Runtime runtime;
    Owner<rocfft_plan_t> forward;
    Owner<rocfft_plan_t> backward;
};

BatchedFft::BatchedFft(const Runtime& runtime, const FftBatch& batch) {
    static_cast<void>(runtime.stream());  // which makes its GPU the current one
    plans_ = std::make_unique<Plans>(Plans{runtime, make_plan(batch, true), make_plan(batch, false)});
}

BatchedFft::~BatchedFft() = default;

void BatchedFft::run(bool is_forward, double* values) const {
    const Runtime& runtime = plans_->runtime;
    rocfft_plan plan = (is_forward ? plans_->forward : plans_->backward).get();
    std::size_t bytes = 0;
    ASHLAR_ROCFFT(plan_get_work_buffer_size, plan, &bytes);
    DeviceArray<std::byte> workspace(runtime, bytes);

    rocfft_execution_info made = nullptr;
    ASHLAR_ROCFFT(execution_info_create, &made);
    const Owner<rocfft_execution_info_t> info(made, rocfft_execution_info_destroy);
    if (bytes > 0) ASHLAR_ROCFFT(execution_info_set_work_buffer, made, workspace.data(), bytes);
    runtime.device().run_kernel("fft: rocFFT", [&] {
        ASHLAR_ROCFFT(execution_info_set_stream, made, runtime.stream());
        void* arrays[] = {values};
        ASHLAR_ROCFFT(execute, plan, arrays, nullptr, made);
    });
}

}  // namespace ashlar::detail::inline device
