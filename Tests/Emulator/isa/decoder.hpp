#pragma once

#include <span>

#include "isa/instruction.hpp"

namespace emulator {

/// The instruction at the start of `code`, for the GPU of the settings. Faults, naming it, if it is not emulated.
Instruction decode(std::span<const std::byte> code);

}  // namespace emulator
