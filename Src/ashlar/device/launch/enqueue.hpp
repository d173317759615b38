#pragma once

// How a kernel is put on a GPU's stream.

#include <type_traits>

#include "ashlar/device/backend/device.hpp"
#include "ashlar/device/backend/gpu_runtime.hpp"

namespace ashlar::detail::inline device {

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

/// Throws if the launch is refused. It goes by the launch's own status, because the runtime's last error cannot be
/// trusted: ROCm 6 clears it in any call that succeeds, and CUDA and ROCm 7 keep one that the program has dealt with.
template <class... Parameters>
void enqueue(const Device& device, const LaunchShape& shape, void (*kernel)(Parameters...),
             const std::type_identity_t<Parameters>&... arguments) {
    auto* const stream = static_cast<ASHLAR_GPU_API(Stream_t)>(device.stream());
#ifdef __NVCC__
    cudaLaunchAttribute early_start{};
    early_start.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early_start.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t configuration{shape.blocks, shape.threads, shape.scratch_bytes,
                                           stream,       &early_start,  all_start_early<__CUDA_ARCH_LIST__> ? 1 : 0};
    device.check_launch(cudaLaunchKernelEx(&configuration, kernel, arguments...));
#else
    void* addresses[] = {const_cast<void*>(static_cast<const void*>(&arguments))...};
    device.check_launch(hipLaunchKernel(reinterpret_cast<const void*>(kernel), shape.blocks, shape.threads, addresses,
                                        shape.scratch_bytes, stream));
#endif
}

}  // namespace ashlar::detail::inline device
