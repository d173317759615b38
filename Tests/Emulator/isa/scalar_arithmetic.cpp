// The scalar unit, which computes once for a whole wavefront, and keeps one flag, SCC.

#include <functional>

#include "isa/instruction_set.hpp"
#include "isa/operands.hpp"

namespace emulator {
namespace {

/// A result that comes with a new SCC. Any other leaves that as it is.
template <class T>
struct Flagged {
    T value;
    bool scc;
};

/// As a lambda's last parameter, the SCC before the instruction.
struct Scc {
    bool is_set;
};

template <class T>
Flagged<T> nonzero(T value) {
    return {value, value != 0};
}

Flagged<uint32_t> with_carry(uint64_t wide) { return {uint32_t(wide), wide >> 32 != 0}; }
Flagged<int32_t> with_overflow(int64_t wide) { return {int32_t(wide), wide != int32_t(wide)}; }

template <class T>
T source(const Wavefront& wave, const Instruction& instruction, std::size_t number) {
    if constexpr (std::is_same_v<T, Scc>)
        return {wave.scc};
    else
        return read_scalar<T>(wave, instruction.operands[number]);
}

template <class T>
void store(Wavefront& wave, const Instruction& instruction, T value) {
    write_scalar(wave, instruction.operands[0], value);
}
template <class T>
void store(Wavefront& wave, const Instruction& instruction, Flagged<T> result) {
    store(wave, instruction, result.value);
    wave.scc = result.scc;
}
void store(Wavefront& wave, const Instruction& /*instruction*/, bool comparison) { wave.scc = comparison; }

template <class Lambda, int First, class... Types, std::size_t... Number>
void apply(Wavefront& wave, const Instruction& instruction, TypeList<Types...> /*types*/,
           std::index_sequence<Number...> /*numbers*/) {
    store(wave, instruction, Lambda{}(source<Types>(wave, instruction, First + Number)...));
}

template <class Lambda, int First, class... Types>
Execute applying(TypeList<Types...> /*types*/) {
    return [](Wavefront& wave, const Instruction& instruction) {
        apply<Lambda, First>(wave, instruction, TypeList<Types...>{}, std::index_sequence_for<Types...>{});
    };
}

/// The instruction whose sources, the lambda's parameters, follow its destination.
template <class Lambda>
Execute scalar(Lambda /*operation*/) {
    return applying<Lambda, 1>(Parameters<Lambda>{});
}

/// The same where the first operand is a source too: of a comparison, or of an update in place.
template <class Lambda>
Execute from_first(Lambda /*operation*/) {
    return applying<Lambda, 0>(Parameters<Lambda>{});
}

template <class Logic>
void define_logic(InstructionSet& set, const std::string& name, Logic /*logic*/) {
    set["s_" + name + "_b32"] = scalar([](uint32_t a, uint32_t b) { return nonzero(Logic{}(a, b)); });
    set["s_" + name + "_b64"] = scalar([](uint64_t a, uint64_t b) { return nonzero(Logic{}(a, b)); });
    set["s_" + name + "_saveexec_b64"] = [](Wavefront& wave, const Instruction& instruction) {
        const uint64_t before = wave.exec();
        const uint64_t after = Logic{}(source<uint64_t>(wave, instruction, 1), before);
        store(wave, instruction, Flagged<uint64_t>{before, after != 0});
        wave.set_pair(exec_register, after);
    };
}

// The forms with a `k` take a constant of 16 bits.
template <class Relation>
void define_relation(InstructionSet& set, const std::string& name) {
    set["s_cmp_" + name + "_u32"] = from_first([](uint32_t a, uint32_t b) { return Relation{}(a, b); });
    set["s_cmp_" + name + "_i32"] = from_first([](int32_t a, int32_t b) { return Relation{}(a, b); });
    set["s_cmp_" + name + "_u64"] = from_first([](uint64_t a, uint64_t b) { return Relation{}(a, b); });
    set["s_cmpk_" + name + "_u32"] = from_first([](uint32_t a, uint16_t k) { return Relation{}(a, uint32_t{k}); });
    set["s_cmpk_" + name + "_i32"] = from_first([](int32_t a, int16_t k) { return Relation{}(a, int32_t{k}); });
}

template <class Unsigned>
void define_bit_operations(InstructionSet& set) {
    using Signed = std::make_signed_t<Unsigned>;
    const std::string width = std::to_string(width_of<Unsigned>);
    set["s_mov_b" + width] = scalar([](Unsigned a) { return a; });
    set["s_not_b" + width] = scalar([](Unsigned a) { return nonzero(~a); });
    set["s_cselect_b" + width] = scalar([](Unsigned a, Unsigned b, Scc scc) { return scc.is_set ? a : b; });
    set["s_lshl_b" + width] = scalar([](Unsigned a, uint32_t count) { return nonzero(shift_left(a, count)); });
    set["s_lshr_b" + width] = scalar([](Unsigned a, uint32_t count) { return nonzero(shift_right(a, count)); });
    set["s_ashr_i" + width] = scalar([](Signed a, uint32_t count) { return nonzero(shift_right(a, count)); });
    set["s_bfe_u" + width] = scalar([](Unsigned a, uint32_t b) { return nonzero(bit_field(a, b, b >> 16 & 127)); });
    set["s_bfe_i" + width] = scalar([](Signed a, uint32_t b) { return nonzero(bit_field(a, b, b >> 16 & 127)); });
    set["s_bcnt1_i32_b" + width] = scalar([](Unsigned a) { return nonzero(std::popcount(a)); });
    set["s_ff1_i32_b" + width] = scalar([](Unsigned a) { return lowest_set_bit(a); });
    set["s_flbit_i32_b" + width] = scalar([](Unsigned a) { return leading_zeros(a); });
    set["s_bitset0_b" + width] = from_first([](Unsigned a, uint32_t n) { return a & ~shift_left(Unsigned{1}, n); });
    set["s_bitset1_b" + width] = from_first([](Unsigned a, uint32_t n) { return a | shift_left(Unsigned{1}, n); });
    set["s_bitcmp0_b" + width] = from_first([](Unsigned a, uint32_t n) { return shift_right(a, n) % 2 == 0; });
    set["s_bitcmp1_b" + width] = from_first([](Unsigned a, uint32_t n) { return shift_right(a, n) % 2 == 1; });
}

template <class T>
void define_scalars_by_sign(InstructionSet& set) {
    set["s_min_" + type_name<T>()] = scalar([](T a, T b) { return Flagged<T>{std::min(a, b), a < b}; });
    set["s_max_" + type_name<T>()] = scalar([](T a, T b) { return Flagged<T>{std::max(a, b), a > b}; });
    set["s_mul_hi_" + type_name<T>()] = scalar([](T a, T b) { return multiply_high(a, b); });
}

template <int Shift>
void define_shift_and_add(InstructionSet& set) {
    set["s_lshl" + std::to_string(Shift) + "_add_u32"] =
        scalar([](uint32_t a, uint32_t b) { return with_carry((uint64_t{a} << Shift) + b); });
}

}  // namespace

void define_scalar_arithmetic(InstructionSet& set) {
    set["s_add_u32"] = scalar([](uint32_t a, uint32_t b) { return with_carry(uint64_t{a} + b); });
    set["s_sub_u32"] = scalar([](uint32_t a, uint32_t b) { return with_carry(uint64_t{a} - b); });
    set["s_addc_u32"] = scalar([](uint32_t a, uint32_t b, Scc c) { return with_carry(uint64_t{a} + b + c.is_set); });
    set["s_subb_u32"] = scalar([](uint32_t a, uint32_t b, Scc c) { return with_carry(uint64_t{a} - b - c.is_set); });
    set["s_add_i32"] = scalar([](int32_t a, int32_t b) { return with_overflow(int64_t{a} + b); });
    set["s_sub_i32"] = scalar([](int32_t a, int32_t b) { return with_overflow(int64_t{a} - b); });
    set["s_mul_i32"] = scalar([](uint32_t a, uint32_t b) { return a * b; });
    set["s_abs_i32"] = scalar([](int32_t a) { return nonzero(a < 0 ? -uint32_t(a) : uint32_t(a)); });
    set["s_movk_i32"] = scalar([](int16_t k) { return int32_t{k}; });
    set["s_addk_i32"] = from_first([](int32_t a, int16_t k) { return with_overflow(int64_t{a} + k); });
    set["s_mulk_i32"] = from_first([](uint32_t a, int16_t k) { return a * uint32_t(k); });
    define_scalars_by_sign<int32_t>(set);
    define_scalars_by_sign<uint32_t>(set);
    define_shift_and_add<1>(set);
    define_shift_and_add<2>(set);
    define_shift_and_add<3>(set);
    define_shift_and_add<4>(set);

    define_bit_operations<uint32_t>(set);
    define_bit_operations<uint64_t>(set);
    set["s_sext_i32_i8"] = scalar([](int32_t a) { return bit_field(a, 0, 8); });
    set["s_sext_i32_i16"] = scalar([](int32_t a) { return bit_field(a, 0, 16); });
    set["s_flbit_i32"] = scalar([](int32_t a) { return leading_sign_bits(a); });
    set["s_flbit_i32_i64"] = scalar([](int64_t a) { return leading_sign_bits(a); });
    set["s_brev_b32"] = scalar([](uint32_t a) { return __builtin_bitreverse32(a); });
    set["s_brev_b64"] = scalar([](uint64_t a) { return __builtin_bitreverse64(a); });
    set["s_bfm_b32"] = scalar([](uint32_t width, uint32_t offset) { return bit_mask(width, offset); });
    set["s_pack_ll_b32_b16"] = scalar([](uint32_t a, uint32_t b) { return (a & 0xffff) | b << 16; });
    set["s_pack_lh_b32_b16"] = scalar([](uint32_t a, uint32_t b) { return (a & 0xffff) | (b & 0xffff0000); });
    set["s_pack_hh_b32_b16"] = scalar([](uint32_t a, uint32_t b) { return a >> 16 | (b & 0xffff0000); });

    define_logic(set, "and", [](auto a, auto b) { return a & b; });
    define_logic(set, "or", [](auto a, auto b) { return a | b; });
    define_logic(set, "xor", [](auto a, auto b) { return a ^ b; });
    define_logic(set, "andn2", [](auto a, auto b) { return a & ~b; });
    define_logic(set, "orn2", [](auto a, auto b) { return a | ~b; });
    define_logic(set, "nand", [](auto a, auto b) { return ~(a & b); });
    define_logic(set, "nor", [](auto a, auto b) { return ~(a | b); });
    define_logic(set, "xnor", [](auto a, auto b) { return ~(a ^ b); });

    define_relation<std::equal_to<>>(set, "eq");
    define_relation<std::not_equal_to<>>(set, "lg");
    define_relation<std::less<>>(set, "lt");
    define_relation<std::less_equal<>>(set, "le");
    define_relation<std::greater<>>(set, "gt");
    define_relation<std::greater_equal<>>(set, "ge");
}

}  // namespace emulator
