#pragma once

#include "kernel/launch.hpp"

namespace emulator {

/// Runs all blocks of a launch, one after another. A Fault names the kernel, the block and the instruction.
void dispatch(Launch& launch);

/// By all wavefronts so far. It serves as the GPU's clock.
uint64_t instructions_executed();

}  // namespace emulator
