#pragma once

// What the files that call the GPU's runtime share. Private to this layer.

#include "ashlar/base/support/fail.hpp"
#include "ashlar/device/backend/device.hpp"
#include "ashlar/device/backend/gpu_runtime.hpp"

/// Calls the runtime, and hands its status to whichever `check` is in scope.
#define ASHLAR_GPU_CALL(name, ...) check(ASHLAR_GPU_API(name)(__VA_ARGS__), #name)

namespace ashlar::detail::inline device {

using Status = ASHLAR_GPU_API(Error_t);
using Stream = ASHLAR_GPU_API(Stream_t);
inline constexpr Status success = ASHLAR_GPU_API(Success);

inline const char* text_of(Status status) { return ASHLAR_GPU_API(GetErrorString)(status); }

/// For clean-up, which may run after a fault or, for a static object, after the GPU runtime has shut down.
inline void ignore(Status /*status*/) {}

/// CUDA and ROCm 7 keep an error until someone asks for it, whoever caused it.
inline void forget_last_error() { ignore(ASHLAR_GPU_API(GetLastError)()); }

/// Ashlar answers for its own failed calls, so this also keeps the program from finding one as its last error.
inline bool succeeded(Status status) {
    if (status != success) forget_last_error();
    return status == success;
}

inline void check(Status status, const char* call) {
    if (!succeeded(status)) fail("the {} call {} failed: {}", backend_name, call, text_of(status));
}

/// Makes this rank's GPU the current one, or keeps the caller's, and returns its number. Throws if there is none.
int choose_gpu(int rank_on_node, bool keep_current);
DeviceFacts describe_gpu(int gpu, int ranks_on_node);

// Each of these throws, naming the cause, unless what it is given suits the current GPU.
void require_runnable_build(const DeviceFacts& facts);
void require_usable_stream(Stream stream);
void require_gpu_memory(const void* address, int gpu);

}  // namespace ashlar::detail::inline device
