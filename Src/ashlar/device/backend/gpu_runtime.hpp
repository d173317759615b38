#pragma once

// CUDA and HIP differ by a prefix in all that Ashlar uses: ASHLAR_GPU_API(Malloc) is cudaMalloc or hipMalloc.

#include "ashlar/base/portable.hpp"

/// @cond LIBRARY
#if ASHLAR_HIP
#if ASHLAR_GPU_COMPILER
#include <hip/hip_runtime.h>
#else
#include <hip/hip_runtime_api.h>
#endif
#define ASHLAR_GPU_API(name) hip##name
#elif ASHLAR_CUDA
#include <cuda_runtime.h>
#define ASHLAR_GPU_API(name) cuda##name
#endif
/// @endcond
