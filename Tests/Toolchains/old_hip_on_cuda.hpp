#pragma once

// The headers of HIP 5's NVIDIA platform wrap calls that CUDA 13 has dropped. With these stand-ins they parse, and
// those calls, none of which Ashlar makes, fail. The preset hip-nvidia puts this before every file.

#ifdef __HIP_PLATFORM_NVIDIA__
#include <cuda_runtime.h>
#include <hip/hip_version.h>

#if HIP_VERSION_MAJOR < 6 && CUDART_VERSION >= 13000
#pragma GCC system_header
// clang-format off
#include <cuda.h>
#include <cuda_profiler_api.h>
#include <cuda_fp16.h>
template <class T, int, cudaTextureReadMode> struct texture;
#define cudaMemAdvise(...) cudaErrorNotSupported
#define cudaMemPrefetchAsync(...) cudaErrorNotSupported
#define cudaBindTexture(...) cudaErrorNotSupported
#define cudaBindTexture2D(...) cudaErrorNotSupported
#define cudaBindTextureToArray(...) cudaErrorNotSupported
#define cudaUnbindTexture(...) cudaErrorNotSupported
#define cudaGetTextureAlignmentOffset(...) cudaErrorNotSupported
#define cudaLaunchCooperativeKernelMultiDevice(...) cudaErrorNotSupported
#define cudaGraphAddDependencies(...) cudaErrorNotSupported
#define cudaGraphRemoveDependencies(...) cudaErrorNotSupported
#define cudaGraphGetEdges(...) cudaErrorNotSupported
#define cudaGraphNodeGetDependencies(...) cudaErrorNotSupported
#define cudaGraphNodeGetDependentNodes(...) cudaErrorNotSupported
#define cudaStreamGetCaptureInfo_v2(...) cudaErrorNotSupported
#define cudaStreamUpdateCaptureDependencies(...) cudaErrorNotSupported
#define cuCtxCreate_v4(...) CUDA_ERROR_NOT_SUPPORTED
#define cudaDevAttrCooperativeMultiDeviceLaunch cudaDevAttrCooperativeLaunch
// Removed cudaDeviceProp members: rename to members CUDA has and hipDeviceProp_t lacks.
#define clockRate maxSurface1D
#define memoryClockRate maxSurfaceCubemap
#define computeMode maxTextureCubemap
#define cooperativeMultiDeviceLaunch maxTexture1DMipmap
#define kernelExecTimeoutEnabled luidDeviceNodeMask
#include <hip/hip_runtime.h>
#undef clockRate
#undef memoryClockRate
#undef computeMode
#undef cooperativeMultiDeviceLaunch
#undef kernelExecTimeoutEnabled
#undef cudaMemAdvise
#undef cudaMemPrefetchAsync
#undef cudaGraphAddDependencies
#undef cudaGraphRemoveDependencies
#undef cudaGraphGetEdges
#undef cudaGraphNodeGetDependencies
#undef cudaGraphNodeGetDependentNodes
#undef cudaStreamUpdateCaptureDependencies
#undef cuCtxCreate_v4
// clang-format on
#endif
#endif
