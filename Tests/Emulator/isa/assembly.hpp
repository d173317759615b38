#pragma once

#include <string_view>

#include "isa/instruction.hpp"

namespace emulator {

/// The instruction for a line of LLVM's assembly language, without its size. Faults if the mnemonic or a modifier is
/// not emulated.
Instruction parse_assembly(std::string_view line);

}  // namespace emulator
