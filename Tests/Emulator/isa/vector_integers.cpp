// The vector unit's arithmetic on integers and bits.

#include <algorithm>

#include "isa/instruction_set.hpp"
#include "isa/operands.hpp"

namespace emulator {
namespace {

using Word = uint32_t;

/// For `dst, carry_out, a, b[, carry_in]`, where `Sum` gives a result of 64 bits whose upper half shows the carry.
template <bool TakesCarry, class Sum>
Execute carrying(Sum /*sum*/) {
    return [](Wavefront& wave, const Instruction& instruction) {
        const Source<Word> a(wave, instruction, 2);
        const Source<Word> b(wave, instruction, 3);
        const uint64_t carries = TakesCarry ? read_scalar<uint64_t>(wave, instruction.operands[4]) : 0;
        std::array<uint64_t, lanes> sums;
        for (int lane = 0; lane < lanes; ++lane) sums[lane] = Sum{}(a[lane], b[lane], carries >> lane & 1);
        write_result(wave, instruction, [&](int lane) { return Word(sums[lane]); });
        write_scalar(wave, instruction.operands[1],
                     active_lanes_where(wave, [&](int lane) { return sums[lane] >> 32 != 0; }));
    };
}

template <class Sum>
void define_with_carries(InstructionSet& set, const char* without_carry_in, const char* with_carry_in, Sum sum) {
    set[without_carry_in] = carrying<false>(sum);
    set[with_carry_in] = carrying<true>(sum);
}

// `dst, carry_out, a, b, c`. The carry is bit 64 of the sum.
template <class FloatVector, class DoubleVector>
void multiply_add_wide(Wavefront& wave, const Instruction& instruction) {
    const Source<FloatVector> a(wave, instruction, 2);
    const Source<FloatVector> b(wave, instruction, 3);
    const Source<DoubleVector> c(wave, instruction, 4);
    const auto product = [&](int lane) { return DoubleVector{a[lane]} * b[lane]; };
    const auto sum = [&](int lane) { return uint64_t(product(lane)) + uint64_t(c[lane]); };
    const uint64_t carries = active_lanes_where(wave, [&](int lane) {
        const bool carry = sum(lane) < uint64_t(c[lane]);
        return std::is_signed_v<DoubleVector> ? carry != (int64_t(product(lane) ^ c[lane]) < 0) : carry;
    });
    write_result(wave, instruction, sum);
    write_scalar(wave, instruction.operands[1], carries);
}

void select_by_mask(Wavefront& wave, const Instruction& instruction) {
    const Source<Word> if_clear(wave, instruction, 1);
    const Source<Word> if_set(wave, instruction, 2);
    const auto mask = read_scalar<uint64_t>(wave, instruction.operands[3]);
    write_result(wave, instruction, [&](int lane) {
        const Word a = if_clear[lane];
        const Word b = if_set[lane];
        return has_lane(mask, lane) ? b : a;
    });
}

void swap_registers(Wavefront& wave, const Instruction& instruction) {
    Register& a = wave.v[instruction.operands[0].first];
    Register& b = wave.v[instruction.operands[1].first];
    for_each_lane(wave.exec(), [&](int lane) { std::swap(a[lane], b[lane]); });
}

// Each byte of `selectors` picks one of the eight bytes of the sources, the sign of one of their halves, 0 or 255.
Word permute_bytes(Word upper, Word lower, Word selectors) {
    const uint64_t both = uint64_t{upper} << 32 | lower;
    Word result = 0;
    for (int n = 0; n < 4; ++n) {
        const auto selector = uint8_t(selectors >> 8 * n);
        Word byte = selector > 12 ? 255 : 0;
        if (selector < 8)
            byte = uint8_t(both >> 8 * selector);
        else if (selector < 12)
            byte = 255 * Word(both >> (16 * (selector - 8) + 15) & 1);
        result |= byte << 8 * n;
    }
    return result;
}

template <class T>
void define_orderings(InstructionSet& set) {
    const std::string type = type_name<T>();
    set["v_min_" + type] = lanewise([](T a, T b) { return std::min(a, b); });
    set["v_max_" + type] = lanewise([](T a, T b) { return std::max(a, b); });
    set["v_min3_" + type] = lanewise([](T a, T b, T c) { return std::min(std::min(a, b), c); });
    set["v_max3_" + type] = lanewise([](T a, T b, T c) { return std::max(std::max(a, b), c); });
    set["v_med3_" + type] = lanewise([](T a, T b, T c) { return std::clamp(c, std::min(a, b), std::max(a, b)); });
}

template <class T>
void define_by_sign(InstructionSet& set) {
    const std::string type = type_name<T>();
    const std::string of_24_bits = type + "_" + type[0] + "24";
    constexpr auto product_24 = [](T a, T b) { return int64_t{bit_field(a, 0, 24)} * bit_field(b, 0, 24); };
    using Product = decltype(product_24);
    set["v_mul_hi_" + type] = lanewise([](T a, T b) { return multiply_high(a, b); });
    set["v_mul_" + of_24_bits] = lanewise([](T a, T b) { return Word(Product{}(a, b)); });
    set["v_mul_hi_" + of_24_bits] = lanewise([](T a, T b) { return Word(Product{}(a, b) >> 32); });
    set["v_mad_" + of_24_bits] = lanewise([](T a, T b, Word c) { return Word(Product{}(a, b)) + c; });
    set["v_bfe_" + type] = lanewise([](T a, Word offset, Word width) { return bit_field(a, offset, width % 32); });
}

template <class Unsigned>
void define_shifts(InstructionSet& set) {
    using Signed = std::make_signed_t<Unsigned>;
    const std::string width = std::to_string(width_of<Unsigned>);
    set["v_lshlrev_b" + width] = lanewise([](Word count, Unsigned a) { return shift_left(a, count); });
    set["v_lshrrev_b" + width] = lanewise([](Word count, Unsigned a) { return shift_right(a, count); });
    set["v_ashrrev_i" + width] = lanewise([](Word count, Signed a) { return shift_right(a, count); });
}

template <class T>
void define_sums(InstructionSet& set) {
    const std::string type = type_name<T>();
    set["v_add_" + type] = lanewise([](T a, T b) { return T(a + b); });
    set["v_sub_" + type] = lanewise([](T a, T b) { return T(a - b); });
    set["v_subrev_" + type] = lanewise([](T a, T b) { return T(b - a); });
    set["v_add_" + type + " clamp"] = lanewise([](T a, T b) { return T(a + std::min(b, T(~a))); });
    set["v_sub_" + type + " clamp"] = lanewise([](T a, T b) { return T(a - std::min(a, b)); });
    set["v_subrev_" + type + " clamp"] = lanewise([](T a, T b) { return T(b - std::min(a, b)); });
    set["v_mul_lo_" + type] = lanewise([](T a, T b) { return T(Word{a} * b); });
}

}  // namespace

void define_vector_integers(InstructionSet& set) {
    for (const char* name : {"v_mov_b32", "v_accvgpr_read_b32", "v_accvgpr_write_b32", "v_accvgpr_mov_b32"})
        set[name] = lanewise([](Word a) { return a; });
    set["v_mov_b64"] = lanewise([](uint64_t a) { return a; });
    set["v_cndmask_b32"] = select_by_mask;
    set["v_swap_b32"] = swap_registers;

    define_sums<uint16_t>(set);
    define_sums<uint32_t>(set);
    define_with_carries(set, "v_add_co_u32", "v_addc_co_u32", [](uint64_t a, Word b, uint64_t c) { return a + b + c; });
    define_with_carries(set, "v_sub_co_u32", "v_subb_co_u32", [](uint64_t a, Word b, uint64_t c) { return a - b - c; });
    define_with_carries(set, "v_subrev_co_u32", "v_subbrev_co_u32",
                        [](Word a, uint64_t b, uint64_t c) { return b - a - c; });
    set["v_mad_u64_u32"] = multiply_add_wide<uint32_t, uint64_t>;
    set["v_mad_i64_i32"] = multiply_add_wide<int32_t, int64_t>;
    set["v_mad_legacy_u16"] = lanewise([](Word a, Word b, Word c) { return uint16_t(a * b + c); });
    set["v_add3_u32"] = lanewise([](Word a, Word b, Word c) { return a + b + c; });
    set["v_xad_u32"] = lanewise([](Word a, Word b, Word c) { return (a ^ b) + c; });
    set["v_sad_u32"] = lanewise([](Word a, Word b, Word c) { return std::max(a, b) - std::min(a, b) + c; });
    define_by_sign<int32_t>(set);
    define_by_sign<uint32_t>(set);
    define_orderings<int16_t>(set);
    define_orderings<uint16_t>(set);
    define_orderings<int32_t>(set);
    define_orderings<uint32_t>(set);

    define_shifts<uint16_t>(set);
    define_shifts<uint32_t>(set);
    define_shifts<uint64_t>(set);
    set["v_add_lshl_u32"] = lanewise([](Word a, Word b, Word count) { return shift_left(a + b, count); });
    set["v_lshl_add_u32"] = lanewise([](Word a, Word count, Word c) { return shift_left(a, count) + c; });
    set["v_lshl_add_u64"] = lanewise([](uint64_t a, Word count, uint64_t c) { return (a << count % 8) + c; });
    set["v_lshl_or_b32"] = lanewise([](Word a, Word count, Word c) { return shift_left(a, count) | c; });
    set["v_alignbit_b32"] = lanewise([](Word a, Word b, Word n) { return Word((uint64_t{a} << 32 | b) >> n % 32); });
    set["v_alignbyte_b32"] =
        lanewise([](Word a, Word b, Word n) { return Word((uint64_t{a} << 32 | b) >> 8 * (n % 4)); });
    set["v_perm_b32"] = lanewise([](Word a, Word b, Word selectors) { return permute_bytes(a, b, selectors); });

    set["v_not_b32"] = lanewise([](Word a) { return ~a; });
    set["v_and_b32"] = lanewise([](Word a, Word b) { return a & b; });
    set["v_or_b32"] = lanewise([](Word a, Word b) { return a | b; });
    set["v_xor_b32"] = lanewise([](Word a, Word b) { return a ^ b; });
    set["v_xnor_b32"] = lanewise([](Word a, Word b) { return ~(a ^ b); });
    set["v_or3_b32"] = lanewise([](Word a, Word b, Word c) { return a | b | c; });
    set["v_and_or_b32"] = lanewise([](Word a, Word b, Word c) { return (a & b) | c; });
    set["v_bfi_b32"] = lanewise([](Word mask, Word a, Word b) { return (mask & a) | (~mask & b); });
    set["v_bfm_b32"] = lanewise([](Word width, Word offset) { return bit_mask(width, offset); });
    set["v_bfrev_b32"] = lanewise([](Word a) { return __builtin_bitreverse32(a); });
    set["v_bcnt_u32_b32"] = lanewise([](Word a, Word b) { return Word(std::popcount(a)) + b; });
    set["v_ffbl_b32"] = lanewise([](Word a) { return lowest_set_bit(a); });
    set["v_ffbh_u32"] = lanewise([](Word a) { return leading_zeros(a); });
    set["v_ffbh_i32"] = lanewise([](int32_t a) { return leading_sign_bits(a); });
}

}  // namespace emulator
