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
constexpr bool kernels_start_early = all_start_early<__CUDA_ARCH_LIST__>;
#else
constexpr bool kernels_start_early = false;
#endif

/// The first statement of every kernel that `enqueue` is given.
__device__ inline void await_earlier_kernels() {
#if defined(__NVCC__) && __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

/// Throws if the launch is refused.
template <class... Parameters>
void enqueue(Device& device, const LaunchShape& shape, void (*kernel)(Parameters...),
             const std::type_identity_t<Parameters>&... arguments) {
    static_assert(sizeof...(Parameters) <= KernelLaunch::most_arguments);
    // NOLINTNEXTLINE(bugprone-sizeof-expression)
    const KernelArgument list[] = {{static_cast<const void*>(&arguments), sizeof(Parameters)}...};
    device.launch({reinterpret_cast<const void*>(kernel), shape, kernels_start_early, list});
}

}  // namespace ashlar::detail::inline device
