#pragma once

// The kernels and variables that each of a program's HIP files registers when the program starts.

#include "kernel/code_object.hpp"

namespace emulator {

/// The kernel that the host knows by the address `handle`. Refuses if the program has no code for this GPU.
const Kernel& registered_kernel(const void* handle);

}  // namespace emulator
