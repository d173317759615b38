#pragma once

// A program's target regions must run on the GPU that holds its fields.

#include "ashlar/device/runtime.hpp"

namespace ashlar::c {

/// Makes the runtime's GPU the default device of the program's OpenMP, on this thread. Returns why it cannot, or
/// nothing. Only for a GPU build.
std::string share_gpu_with_openmp(const Runtime& runtime);

/// Whether OMP_TARGET_OFFLOAD keeps all target regions on the host.
bool is_offload_disabled();

}  // namespace ashlar::c
