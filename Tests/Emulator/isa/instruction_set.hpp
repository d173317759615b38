#pragma once

// What each instruction does, following AMD's "CDNA 2" and "CDNA 3" reference guides. To add one that the emulator
// lacks, write a line for it in the file of its kind, and a use of it in checks/instructions_test.cpp.

#include <map>

#include "isa/instruction.hpp"

namespace emulator {

/// By mnemonic, without the suffix of its encoding. An integer instruction that saturates has " clamp" appended.
using InstructionSet = std::map<std::string, Execute, std::less<>>;

void define_control_flow(InstructionSet& set);
void define_scalar_arithmetic(InstructionSet& set);
void define_vector_integers(InstructionSet& set);
void define_vector_reals(InstructionSet& set);
void define_vector_comparisons(InstructionSet& set);
void define_packed_arithmetic(InstructionSet& set);
void define_cross_lane_moves(InstructionSet& set);
void define_register_indexing(InstructionSet& set);
void define_memory_accesses(InstructionSet& set);

}  // namespace emulator
