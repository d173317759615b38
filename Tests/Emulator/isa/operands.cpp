#include "isa/operands.hpp"

#include <algorithm>

namespace emulator {
namespace {

constexpr int half = lanes / 2;

// A mask is taken in halves of 32 bits, for which the loops below become vector code.
constexpr auto bit_in_half = [] {
    std::array<uint32_t, half> bits{};
    for (int n = 0; n < half; ++n) bits[n] = 1U << n;
    return bits;
}();

void write_lanes(Register& __restrict to, const Register& __restrict from, uint64_t mask) {
    if (mask == all_lanes) {
        to = from;
        return;
    }
    for (const int first : {0, half}) {
        const auto bits = uint32_t(mask >> first);
        for (int n = 0; n < half; ++n) {
            const uint32_t is_taken = -uint32_t{(bits & bit_in_half[n]) != 0};
            to[first + n] ^= (to[first + n] ^ from[first + n]) & is_taken;
        }
    }
}

bool has_source(const Wavefront& wave, const Dpp& dpp, int lane) {
    return dpp.source_lane[lane] >= 0 && has_lane(wave.exec(), dpp.source_lane[lane]);
}

// A row has 16 lanes, and a bank is four lanes of every row.
uint64_t lanes_written(const Wavefront& wave, const Dpp& dpp) {
    return active_lanes_where(wave, [&](int lane) {
        return has_lane(dpp.row_mask, lane / 16) && has_lane(dpp.bank_mask, lane % 16 / 4) &&
               (dpp.reads_zero || has_source(wave, dpp, lane));
    });
}

template <class Real>
void scale_and_clamp(const Instruction& instruction, Register* values) {
    for (int lane = 0; lane < lanes; ++lane) {
        const uint64_t upper = sizeof(Real) == 8 ? values[1][lane] : 0;
        Real value = from_bits<Real>(values[0][lane] | upper << 32) * Real(instruction.scale);
        if (instruction.clamps) value = value > 0 ? std::min<Real>(value, 1) : 0;
        values[0][lane] = uint32_t(bits_of(value));
        if constexpr (sizeof(Real) == 8) values[1][lane] = uint32_t(bits_of(value) >> 32);
    }
}

void modify_result(const Wavefront& wave, const Instruction& instruction, Format format, Register* values) {
    if (format.is_real && (instruction.scale != 1 || instruction.clamps))
        (format.bytes == 8 ? scale_and_clamp<double> : scale_and_clamp<float>)(instruction, values);
    if (const Bytes bytes = instruction.result_bytes; bytes.count < 4) {
        const uint32_t mask = bit_mask(8 * bytes.count, 8 * bytes.first);
        const uint32_t kept = instruction.keeps_other_bytes ? ~mask : 0;
        const Register& before = wave.v[instruction.operands[0].first];
        for (int lane = 0; lane < lanes; ++lane)
            values[0][lane] = (values[0][lane] << 8 * bytes.first & mask) | (before[lane] & kept);
    }
}

}  // namespace

uint64_t constant_bits(const Wavefront& wave, const Operand& operand, Format format) {
    const auto bits = uint64_t(operand.integer);
    switch (operand.kind) {
        case Operand::Kind::scc: return wave.scc ? 1 : 0;
        case Operand::Kind::integer: return bits;
        case Operand::Kind::real:
            if (format.bytes == 2) fault("half precision is not emulated");
            return format.bytes == 8 ? bits_of(operand.real) : bits_of(float(operand.real));
        case Operand::Kind::literal:
            if (format.bytes < 8 || bits >> 32 != 0) return bits;
            // Of a double, a literal is the upper half.
            return format.is_real ? bits << 32 : format.is_signed ? uint64_t(int32_t(bits)) : bits;
        case Operand::Kind::aperture: return format.bytes == 8 ? bits << 32 : bits;
        default: fault("an operand is not of a kind that the emulator expects here");
    }
}

__attribute__((noinline)) void evaluate(const Wavefront& wave, const Instruction& instruction, const Operand& operand,
                                        Format format, Register* into) {
    const int words = format.bytes == 8 ? 2 : 1;
    for (int word = 0; word < words; ++word) {
        if (operand.kind == Operand::Kind::scalar) {
            into[word].fill(wave.s[operand.first + word]);
        } else if (operand.kind != Operand::Kind::vector) {
            into[word].fill(uint32_t(constant_bits(wave, operand, format) >> 32 * word));
        } else if (operand.is_permuted) {
            const Dpp& dpp = *instruction.dpp;
            for (int lane = 0; lane < lanes; ++lane)
                into[word][lane] =
                    has_source(wave, dpp, lane) ? wave.v[operand.first + word][dpp.source_lane[lane]] : 0;
        } else {
            into[word] = wave.v[operand.first + word];
        }
    }
    if (const Bytes bytes = operand.bytes; bytes.count < 4) {
        for (uint32_t& value : into[0])
            value = operand.sign_extended ? bit_field(int32_t(value), 8 * bytes.first, 8 * bytes.count)
                                          : bit_field(value, 8 * bytes.first, 8 * bytes.count);
    }
    if (operand.absolute || operand.negated) {
        const uint32_t sign = format.bytes == 2 ? 1U << 15 : 1U << 31;
        const uint32_t kept = operand.absolute ? ~sign : ~0U;
        const uint32_t flipped = operand.negated ? sign : 0;
        for (uint32_t& value : into[words - 1]) value = (value & kept) ^ flipped;
    }
}

__attribute__((noinline)) void commit(Wavefront& wave, const Instruction& instruction, Format format,
                                      Register* values) {
    uint64_t mask = wave.exec();
    if (!instruction.has_plain_result) {
        modify_result(wave, instruction, format, values);
        if (instruction.dpp) mask = lanes_written(wave, *instruction.dpp);
    }
    Register* to = &wave.v[instruction.operands[0].first];
    write_lanes(to[0], values[0], mask);
    if (format.bytes == 8) write_lanes(to[1], values[1], mask);
}

uint64_t mask_of(const Register& flags) {
    uint32_t lower = 0;
    uint32_t upper = 0;
    for (int n = 0; n < half; ++n) {
        lower |= -flags[n] & bit_in_half[n];
        upper |= -flags[half + n] & bit_in_half[n];
    }
    return lower | uint64_t{upper} << half;
}

}  // namespace emulator
