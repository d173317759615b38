#pragma once

// A small array with a run-time index stays in registers. Between s_set_gpr_idx_on and s_set_gpr_idx_off, an index is
// added to the numbers of vector registers. `Wavefront::indexed_operands` has a bit for each of the three sources that
// this applies to, and then one for the destination.

#include "isa/instruction.hpp"

namespace emulator {

/// Runs an instruction while any operands are indexed.
void execute_indexed(Wavefront& wave, const Instruction& instruction);

}  // namespace emulator
