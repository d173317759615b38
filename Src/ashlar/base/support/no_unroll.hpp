#pragma once

/// Before a short loop with a large body, whose copies would only slow the compiler.
#if defined(__clang__) || defined(__CUDA_ARCH__)
#define ASHLAR_NO_UNROLL _Pragma("unroll 1")
#elif defined(__NVCC__)
#define ASHLAR_NO_UNROLL
#else
#define ASHLAR_NO_UNROLL _Pragma("GCC unroll 1")
#endif
