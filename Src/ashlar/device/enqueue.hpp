#pragma once

// How a kernel is put on a GPU's stream.

#include "ashlar/device/device.hpp"
#include "ashlar/device/gpu_runtime.hpp"

namespace ashlar::detail {

#ifdef __NVCC__
/// From Hopper on, a kernel can be set up while the one before it drains, which halves the time that a small one
/// takes. The host cannot tell which architecture's code will run, so all must have it.
template <int... Architectures>
inline constexpr bool all_start_early = ((Architectures >= 900) && ...);
#endif

/// The first statement of every kernel that `enqueue` is given.
__device__ inline void await_earlier_kernels() {
#if defined(__NVCC__) && __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

struct LaunchShape {
    dim3 blocks;
    unsigned threads;
    std::size_t scratch_bytes = 0;
};

/// Device::run_kernel finds out if it failed.
template <class... Parameters, class... Arguments>
void enqueue(const Device& device, const LaunchShape& shape, void (*kernel)(Parameters...),
             const Arguments&... arguments) {
    auto* const stream = static_cast<ASHLAR_GPU_API(Stream_t)>(device.stream());
#ifdef __NVCC__
    cudaLaunchAttribute early_start{};
    early_start.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early_start.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t configuration{shape.blocks, shape.threads, shape.scratch_bytes,
                                           stream,       &early_start,  all_start_early<__CUDA_ARCH_LIST__> ? 1 : 0};
    static_cast<void>(cudaLaunchKernelEx(&configuration, kernel, arguments...));
#else
    kernel<<<shape.blocks, shape.threads, shape.scratch_bytes, stream>>>(arguments...);
#endif
}

}  // namespace ashlar::detail
