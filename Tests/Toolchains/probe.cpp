// Kernels whose instructions show which flags reached the compiler.

#include <hip/hip_runtime.h>

extern "C" __global__ void multiply_add(double* x) { x[0] = x[1] * x[2] + x[3]; }

extern "C" __global__ void accumulate(double* x) { atomicAdd(x, x[1]); }

// An array indexed at run time, and too large for registers.
extern "C" __global__ void hoard(double* x, int n) {
    volatile double kept[1024];
    for (int i = 0; i < n; ++i) kept[i % 1024] = x[i];
    x[0] = kept[n % 1024];
}
