#pragma once

// CUDA and HIP differ by a prefix in all that Ashlar uses: ASHLAR_GPU_API(Malloc) is cudaMalloc or hipMalloc.

#include "ashlar/base/portable.hpp"

/// @cond LIBRARY
#if ASHLAR_HIP
#if ASHLAR_NVCC
#include "ashlar/device/old_hip_on_cuda.hpp"
#endif
#include <hip/hip_runtime.h>
#define ASHLAR_GPU_API(name) hip##name
#elif ASHLAR_CUDA
#include <cuda_runtime.h>
#define ASHLAR_GPU_API(name) cuda##name
#endif
/// @endcond
