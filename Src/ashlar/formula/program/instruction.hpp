#pragma once

// A compiled formula is a program for a machine with one accumulator and a short stack. Most operands are constants or
// variables, which an instruction names directly, so the stack is seldom used and a GPU can keep it in registers.

#include "ashlar/base/expression/operation.hpp"

namespace ashlar::detail::inline formula {

/// The values that can be saved at once. A formula needs at least 2^(n + 1) operands to save n.
inline constexpr int stack_depth = 6;

/// Where an instruction's second operand comes from. The first is the accumulator, which also gets the result.
enum class Source : std::uint8_t { none, constant, variable, stack };

/// Besides the arithmetic, `load` sets the accumulator to the operand, and `save_and_load` first puts it on the stack.
/// `jump` goes on at `index`, and `branch` does so if the accumulator is zero.
struct alignas(16) Instruction {
    Operation operation = Operation::load;
    Source source = Source::none;
    bool swaps_operands = false;
    int index = 0;  ///< of a variable or an instruction
    double constant = 0;
};

struct Program {
    const Instruction* instructions = nullptr;
    int length = 0;
    int variable_count = 0;
};

}  // namespace ashlar::detail::inline formula
