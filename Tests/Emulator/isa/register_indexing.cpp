#include "isa/register_indexing.hpp"

#include "isa/instruction_set.hpp"
#include "isa/operands.hpp"

namespace emulator {
namespace {

// The index is kept in the register M0. One that leads past the last register gives the first, as on the hardware.
Operand displaced(const Wavefront& wave, Operand operand) {
    const bool is_vector = operand.kind == Operand::Kind::vector;
    const uint32_t index = is_vector ? wave.s[m0_register] & 255 : wave.s[m0_register];
    const uint64_t end = uint64_t{index} + operand.first + operand.count;
    operand.first =
        end <= (is_vector ? wave.v.size() : std::size_t{flat_scratch_register}) ? operand.first + int(index) : 0;
    return operand;
}

template <class T>
void define_scalar_moves(InstructionSet& set) {
    const std::string type = "_b" + std::to_string(width_of<T>);
    set["s_movrels" + type] = [](Wavefront& wave, const Instruction& instruction) {
        write_scalar(wave, instruction.operands[0], read_scalar<T>(wave, displaced(wave, instruction.operands[1])));
    };
    set["s_movreld" + type] = [](Wavefront& wave, const Instruction& instruction) {
        write_scalar(wave, displaced(wave, instruction.operands[0]), read_scalar<T>(wave, instruction.operands[1]));
    };
}

}  // namespace

void execute_indexed(Wavefront& wave, const Instruction& instruction) {
    if (!instruction.text.starts_with("v_")) return instruction.execute(wave, instruction);
    Instruction changed = instruction;
    for (int number = 0; number < std::ssize(changed.operands); ++number) {
        Operand& operand = changed.operands[number];
        const int bit = number == 0 ? 3 : number - 1;
        if (operand.kind == Operand::Kind::vector && (wave.indexed_operands >> bit & 1) != 0)
            operand = displaced(wave, operand);
    }
    changed.execute(wave, changed);
}

void define_register_indexing(InstructionSet& set) {
    set["s_set_gpr_idx_on"] = [](Wavefront& wave, const Instruction& instruction) {
        wave.s[m0_register] = read_scalar<uint32_t>(wave, instruction.operands[0]) & 255;
        wave.indexed_operands = int(instruction.operands[1].integer);
    };
    set["s_set_gpr_idx_off"] = [](Wavefront& wave, const Instruction& /*instruction*/) { wave.indexed_operands = 0; };
    define_scalar_moves<uint32_t>(set);
    define_scalar_moves<uint64_t>(set);
}

}  // namespace emulator
