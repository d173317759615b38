#pragma once

#include "ashlar/base/config.hpp"

/// Marks a lambda or function that kernels run: `[=] ASHLAR_KERNEL(int i, int j, int k) {...}`.
#if defined(__CUDACC__) || defined(__HIP__)
#define ASHLAR_KERNEL __attribute__((host)) __attribute__((device))
#define ASHLAR_GPU_COMPILER 1
#else
#define ASHLAR_KERNEL
/// @cond LIBRARY
#define ASHLAR_GPU_COMPILER 0
/// @endcond
#endif

/// Marks a small function for host and kernels alike.
#define ASHLAR_INLINE ASHLAR_KERNEL inline __attribute__((always_inline))

/// Before a loop of a few turns that must be unrolled whole. In a checked build g++ leaves it, since it would take
/// minutes over so many copies of the checks.
#if defined(__clang__) || defined(__CUDA_ARCH__)
#define ASHLAR_UNROLL _Pragma("unroll")
#elif defined(__NVCC__) || ASHLAR_CHECKED
#define ASHLAR_UNROLL
#else
#define ASHLAR_UNROLL _Pragma("GCC unroll 8")
#endif

/// @cond LIBRARY

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define ASHLAR_DEVICE_PASS 1
#else
#define ASHLAR_DEVICE_PASS 0
#endif

/// Whether kernels become loops of GCC's, whose vectoriser needs some help.
#if defined(__GNUC__) && !defined(__clang__) && !ASHLAR_GPU
#define ASHLAR_GCC_CPU 1
#else
#define ASHLAR_GCC_CPU 0
#endif

/// In place of ASHLAR_INLINE, for a function that kernels seldom call. A CPU's loop is faster without it; a GPU pays
/// for any call.
#if ASHLAR_GPU
#define ASHLAR_SELDOM ASHLAR_INLINE
#else
#define ASHLAR_SELDOM __attribute__((noinline))
#endif

/// Before a template for host and kernels whose arguments may suit only one of them, which nvcc would refuse.
#ifdef __NVCC__
#define ASHLAR_ANY_CALLER _Pragma("nv_exec_check_disable")
#else
#define ASHLAR_ANY_CALLER
#endif

/// Makes an integer that all threads share, and what is looked up with it, live in vector registers. An AMD GPU has
/// few scalar ones, which the views of several fields overflow.
#ifdef __AMDGCN__
#define ASHLAR_PER_THREAD(integer) asm("" : "+v"(integer))
#else
#define ASHLAR_PER_THREAD(integer) static_cast<void>(integer)
#endif

/// Inlines everything that a CPU loop calls, without which the loop could not vectorise. A checked loop never does.
#if ASHLAR_CHECKED && !ASHLAR_GPU
#define ASHLAR_FLATTEN
#else
#define ASHLAR_FLATTEN __attribute__((flatten))
#endif

/// A function with a loop that several kernels share. The CPU keeps one copy of it, which shortens the build.
#if ASHLAR_GPU
#define ASHLAR_SHARED_LOOP ASHLAR_INLINE
#else
#define ASHLAR_SHARED_LOOP __attribute__((noinline)) ASHLAR_FLATTEN
#endif

/// Promises that the iterations of the next loop do not depend on each other.
#if ASHLAR_GPU || ASHLAR_CHECKED
#define ASHLAR_INDEPENDENT
#elif defined(__clang__)
#define ASHLAR_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define ASHLAR_INDEPENDENT _Pragma("GCC ivdep")
#endif

/// @endcond
