#pragma once

// What all the functions of the HIP runtime share.

#include <functional>

#include <hip/hip_runtime_api.h>

#include "basics.hpp"

namespace emulator {

/// Makes the present call return `status`.
[[noreturn]] void refuse(hipError_t status);

/// Runs the body of a function of the runtime, alone among the program's threads, and keeps its status as ROCm would.
/// A Fault is printed, and then aborts the program or fails this call and all later ones.
hipError_t call(const std::function<void()>& body);

/// That of the calling thread.
int& current_gpu();

}  // namespace emulator
