// Instructions on two values at once: the floats of a pair of registers, or the 16-bit halves of one.

#include <cmath>

#include "isa/instruction_set.hpp"
#include "isa/operands.hpp"

namespace emulator {
namespace {

// The half of the source `number`, counted from 0, that goes into the half `side` of the result.
template <class Half>
Register half_of(const Wavefront& wave, const Instruction& instruction, int number, int side) {
    const int upper = instruction.packing.takes_upper[side] >> number & 1;
    Operand operand = instruction.operands[number + 1];
    operand.negated = (instruction.packing.negates[side] >> number & 1) != 0;
    if (sizeof(Half) == 2)
        operand.bytes = {2 * upper, 2};
    else if (operand.kind == Operand::Kind::vector || operand.kind == Operand::Kind::scalar)
        operand.first += upper;
    else if (upper == 1)  // a constant has only 32 bits
        operand = {.kind = Operand::Kind::integer, .negated = operand.negated};
    Register values;
    evaluate(wave, instruction, operand, format_of<uint32_t>, &values);
    return values;
}

template <class Lambda, class Half, class... Rest>
Execute packed(TypeList<Half, Rest...> /*types*/) {
    return [](Wavefront& wave, const Instruction& instruction) {
        using Whole = std::conditional_t<sizeof(Half) == 2, uint32_t, uint64_t>;
        std::array<Register, 2> results;
        for (int side = 0; side < 2; ++side) {
            const auto apply = [&](const auto&... sources) {
                for (int lane = 0; lane < lanes; ++lane)
                    results[side][lane] = uint32_t(bits_of(Half(Lambda{}(from_bits<Half>(sources[lane])...))));
            };
            const auto source = [&](int number) { return half_of<Half>(wave, instruction, number, side); };
            if constexpr (sizeof...(Rest) == 1)
                apply(source(0), source(1));
            else
                apply(source(0), source(1), source(2));
        }
        write_result(wave, instruction,
                     [&](int lane) { return Whole(results[0][lane] | Whole{results[1][lane]} << width_of<Half>); });
    };
}

template <class Lambda>
Execute packed(Lambda /*operation*/) {
    return packed<Lambda>(Parameters<Lambda>{});
}

// The first source gives the lower word and the second the upper.
void move_pair(Wavefront& wave, const Instruction& instruction) {
    const Register lower = half_of<uint32_t>(wave, instruction, 0, 0);
    const Register upper = half_of<uint32_t>(wave, instruction, 1, 0);
    write_result(wave, instruction, [&](int lane) { return lower[lane] | uint64_t{upper[lane]} << 32; });
}

}  // namespace

void define_packed_arithmetic(InstructionSet& set) {
    set["v_pk_mov_b32"] = move_pair;
    set["v_pk_add_f32"] = packed([](float a, float b) { return a + b; });
    set["v_pk_mul_f32"] = packed([](float a, float b) { return a * b; });
    set["v_pk_fma_f32"] = packed([](float a, float b, float c) { return std::fma(a, b, c); });
    set["v_pk_add_u16"] = packed([](uint16_t a, uint16_t b) { return a + b; });
    set["v_pk_sub_i16"] = set["v_pk_sub_u16"] = packed([](uint16_t a, uint16_t b) { return a - b; });
    set["v_pk_mul_lo_u16"] = packed([](uint16_t a, uint16_t b) { return uint32_t{a} * b; });
    set["v_pk_mad_u16"] = packed([](uint16_t a, uint16_t b, uint16_t c) { return uint32_t{a} * b + c; });
    set["v_pk_lshlrev_b16"] = packed([](uint16_t count, uint16_t a) { return shift_left(a, count); });
    set["v_pk_lshrrev_b16"] = packed([](uint16_t count, uint16_t a) { return shift_right(a, count); });
}

}  // namespace emulator
