#include <optional>

#include <cufft.h>

#include "ashlar/base/math.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/device/device_array.hpp"
#include "ashlar/device/fft/batched_fft.hpp"

namespace ashlar::detail::inline device {
namespace {

void check(cufftResult status, const char* call) {
    if (status != CUFFT_SUCCESS) fail("the cuFFT call {} failed with the status {}", call, int(status));
}

// Its workspace comes from Ashlar's pool, for the time of a transform.
class Plan {
public:
    Plan(const FftBatch& batch, cufftType type) {
        check(cufftCreate(&handle_.value), "cufftCreate");
        check(cufftSetAutoAllocation(handle_.value, 0), "cufftSetAutoAllocation");
        std::vector<long long> lengths(batch.lengths.rbegin(), batch.lengths.rend());
        // Given no extents, cuFFT pads the rows of real arrays as the batch does.
        long long* extents = batch.is_real ? nullptr : lengths.data();
        check(cufftMakePlanMany64(handle_.value, int(lengths.size()), lengths.data(), extents, batch.count, 1, extents,
                                  batch.count, 1, type, batch.count, &workspace_bytes_),
              "cufftMakePlanMany64");
    }

    template <class Execute>
    void run(const Runtime& runtime, const Execute& execute) const {
        DeviceArray<std::byte> workspace(runtime, workspace_bytes_);
        runtime.device().run_kernel("fft: cuFFT", [&] {
            check(cufftSetStream(handle_.value, static_cast<cudaStream_t>(runtime.stream())), "cufftSetStream");
            if (workspace_bytes_ > 0) check(cufftSetWorkArea(handle_.value, workspace.data()), "cufftSetWorkArea");
            check(execute(handle_.value), "cufftExec");
        });
    }

private:
    struct Handle {
        cufftHandle value = 0;

        Handle() = default;
        Handle(const Handle&) = delete;
        Handle& operator=(const Handle&) = delete;
        ~Handle() { cufftDestroy(value); }
    };

    Handle handle_;
    std::size_t workspace_bytes_ = 0;
};

}  // namespace

struct BatchedFft::Plans {
    Runtime runtime;
    std::optional<Plan> forward{};
    std::optional<Plan> to_real{};  // a complex plan serves both ways
};

BatchedFft::BatchedFft(const Runtime& runtime, const FftBatch& batch) : plans_(new Plans{runtime}) {
    static_cast<void>(runtime.stream());  // which makes its GPU the current one
    plans_->forward.emplace(batch, batch.is_real ? CUFFT_D2Z : CUFFT_Z2Z);
    if (batch.is_real) plans_->to_real.emplace(batch, CUFFT_Z2D);
}

BatchedFft::~BatchedFft() = default;

void BatchedFft::run(bool is_forward, double* values) const {
    auto* complex = reinterpret_cast<cufftDoubleComplex*>(values);
    const bool is_real = plans_->to_real.has_value();
    (is_real && !is_forward ? plans_->to_real : plans_->forward)->run(plans_->runtime, [&](cufftHandle plan) {
        if (!is_real) return cufftExecZ2Z(plan, complex, complex, is_forward ? CUFFT_FORWARD : CUFFT_INVERSE);
        return is_forward ? cufftExecD2Z(plan, values, complex) : cufftExecZ2D(plan, complex, values);
    });
}

}  // namespace ashlar::detail::inline device
