// Loads, stores and atomic operations.

#include <cmath>

#include "isa/addressing.hpp"
#include "isa/instruction_set.hpp"

namespace emulator {
namespace {

template <int Count>
using Words = std::array<uint32_t, Count>;

template <class T>
T value_at(const std::byte* place) {
    T value;
    std::memcpy(&value, place, sizeof value);
    return value;
}

template <class T>
T from_registers(const Register* registers, int lane) {
    Words<sizeof(T) / 4> words;
    for (std::size_t n = 0; n < words.size(); ++n) words[n] = registers[n][lane];
    return std::bit_cast<T>(words);
}

// Less than a word is extended as its type says.
template <class T>
void to_registers(Register* registers, int lane, T value) {
    if constexpr (sizeof(T) < 4) {
        registers[0][lane] = uint32_t(value);  // NOLINT(bugprone-signed-char-misuse): the sign is to be extended
    } else {
        const auto words = std::bit_cast<Words<sizeof(T) / 4>>(value);
        for (std::size_t n = 0; n < words.size(); ++n) registers[n][lane] = words[n];
    }
}

Register* registers_of(Wavefront& wave, const Instruction& instruction, int operand) {
    return &wave.v[instruction.operands[operand].first];
}

// `dst, address`
template <class Memory, class T>
void load(Wavefront& wave, const Instruction& instruction) {
    Memory memory(wave, instruction, 1);
    Register* to = registers_of(wave, instruction, 0);
    for_each_lane(wave.exec(),
                  [&](int lane) { to_registers(to, lane, value_at<T>(memory.template read<sizeof(T)>(lane))); });
}

// `address, data`, or for a buffer the other way round. The bytes start at `FirstByte` of the data.
template <class Memory, int Bytes, int FirstByte = 0>
void store(Wavefront& wave, const Instruction& instruction) {
    constexpr int address = std::is_same_v<Memory, Buffer> ? 1 : 0;
    Memory memory(wave, instruction, address);
    const Register* from = registers_of(wave, instruction, 1 - address);
    for_each_lane(wave.exec(), [&](int lane) {
        auto words = from_registers<Words<(Bytes + 3) / 4>>(from, lane);
        words[0] >>= 8 * FirstByte;
        memory.template write<Bytes>(lane, words.data());
    });
}

// Two accesses to LDS from one address. Their offsets count in elements, times `Stride`.
template <int Count, int Stride>
Shared one_of_two(const Wavefront& wave, const Instruction& instruction, int operand, int which) {
    return {wave, wave.v[instruction.operands[operand].first], 4 * Count * Stride * instruction.offsets[which]};
}

template <int Count, int Stride>
void load_two(Wavefront& wave, const Instruction& instruction) {
    Shared first = one_of_two<Count, Stride>(wave, instruction, 1, 0);
    Shared second = one_of_two<Count, Stride>(wave, instruction, 1, 1);
    Register* to = registers_of(wave, instruction, 0);
    for_each_lane(wave.exec(), [&](int lane) {
        to_registers(to, lane, value_at<Words<Count>>(first.read<4 * Count>(lane)));
        to_registers(to + Count, lane, value_at<Words<Count>>(second.read<4 * Count>(lane)));
    });
}

template <int Count, int Stride>
void store_two(Wavefront& wave, const Instruction& instruction) {
    for (const int which : {0, 1}) {
        Shared memory = one_of_two<Count, Stride>(wave, instruction, 0, which);
        const Register* from = registers_of(wave, instruction, 1 + which);
        for_each_lane(wave.exec(), [&](int lane) {
            memory.write<4 * Count>(lane, from_registers<Words<Count>>(from, lane).data());
        });
    }
}

// `[dst,] address, data`. The new value is `Combine{}(old, data)`, or `(old, data, expected)` for a compare-and-swap.
template <class Memory, class T, class Combine>
void atomic(Wavefront& wave, const Instruction& instruction) {
    const int address = instruction.returns_old_value ? 1 : 0;
    Memory memory(wave, instruction, address);
    const Register* data = registers_of(wave, instruction, address + 1);
    for_each_lane(wave.exec(), [&](int lane) {
        std::byte* place = memory.template update<sizeof(T)>(lane);
        const T old = value_at<T>(place);
        const T first = from_registers<T>(data, lane);
        T value;
        if constexpr (std::is_invocable_v<Combine, T, T>)
            value = T(Combine{}(old, first));
        else if constexpr (std::is_same_v<Memory, Shared>)  // there the expected value comes first
            value = Combine{}(old, from_registers<T>(registers_of(wave, instruction, address + 2), lane), first);
        else
            value = Combine{}(old, first, from_registers<T>(data + width_of<T> / 32, lane));
        std::memcpy(place, &value, sizeof value);
        if (instruction.returns_old_value) to_registers(registers_of(wave, instruction, 0), lane, old);
    });
}

// `dst, base, offset`
void load_scalars(Wavefront& wave, const Instruction& instruction) {
    const Operand& to = instruction.operands[0];
    const Operand& offset = instruction.operands[2];
    const int64_t distance = offset.kind == Operand::Kind::scalar ? wave.s[offset.first] : offset.integer;
    const uint64_t address = (wave.pair(instruction.operands[1].first) + distance + instruction.offset) / 4 * 4;
    std::memcpy(&wave.s[to.first], the<AddressSpace>().translate(address, 4 * to.count), 4 * to.count);
}

// The mnemonics for LDS follow another pattern, and have `_rtn` where the others have a modifier.
template <class T, class Combine>
void define_atomic(InstructionSet& set, const std::string& name, const std::string& lds_name,
                   const std::string& lds_type, Combine /*combine*/) {
    const std::string suffix = std::is_floating_point_v<T> ? "_" + type_name<T>() : sizeof(T) == 8 ? "_x2" : "";
    set["global_atomic_" + name + suffix] = atomic<Global, T, Combine>;
    set["flat_atomic_" + name + suffix] = atomic<Flat, T, Combine>;
    for (const char* returns : {"_", "_rtn_"})
        set["ds_" + lds_name + returns + lds_type + std::to_string(width_of<T>)] = atomic<Shared, T, Combine>;
}

template <class Unsigned, class Real>
void define_atomics(InstructionSet& set) {
    using Signed = std::make_signed_t<Unsigned>;
    const auto add = [](auto old, auto data) { return old + data; };
    const auto least = [](auto old, auto data) { return data < old ? data : old; };
    const auto most = [](auto old, auto data) { return data > old ? data : old; };
    define_atomic<Unsigned>(set, "add", "add", "u", add);
    define_atomic<Unsigned>(set, "sub", "sub", "u", [](auto old, auto data) { return old - data; });
    define_atomic<Unsigned>(set, "umin", "min", "u", least);
    define_atomic<Unsigned>(set, "umax", "max", "u", most);
    define_atomic<Signed>(set, "smin", "min", "i", least);
    define_atomic<Signed>(set, "smax", "max", "i", most);
    define_atomic<Unsigned>(set, "and", "and", "b", [](auto old, auto data) { return old & data; });
    define_atomic<Unsigned>(set, "or", "or", "b", [](auto old, auto data) { return old | data; });
    define_atomic<Unsigned>(set, "xor", "xor", "b", [](auto old, auto data) { return old ^ data; });
    define_atomic<Unsigned>(set, "inc", "inc", "u", [](auto old, auto limit) { return old >= limit ? 0 : old + 1; });
    define_atomic<Unsigned>(set, "dec", "dec", "u",
                            [](auto old, auto limit) { return old == 0 || old > limit ? limit : old - 1; });
    define_atomic<Unsigned>(set, "swap", "wrxchg", "b", [](auto /*old*/, auto data) { return data; });
    define_atomic<Unsigned>(set, "cmpswap", "cmpst", "b",
                            [](auto old, auto data, auto expected) { return old == expected ? data : old; });
    define_atomic<Real>(set, "add", "add", "f", add);
    define_atomic<Real>(set, "min", "min", "f", [](Real old, Real data) { return std::fmin(old, data); });
    define_atomic<Real>(set, "max", "max", "f", [](Real old, Real data) { return std::fmax(old, data); });
}

template <class Memory>
void define_loads_and_stores(InstructionSet& set, const std::string& prefix) {
    // The mnemonics for LDS follow another pattern.
    const auto define = [&](const char* name, const char* lds_name, Execute execute) {
        set[prefix + (std::is_same_v<Memory, Shared> ? lds_name : name)] = execute;
    };
    define("load_ubyte", "read_u8", load<Memory, uint8_t>);
    define("load_sbyte", "read_i8", load<Memory, int8_t>);
    define("load_ushort", "read_u16", load<Memory, uint16_t>);
    define("load_sshort", "read_i16", load<Memory, int16_t>);
    define("load_dword", "read_b32", load<Memory, Words<1>>);
    define("load_dwordx2", "read_b64", load<Memory, Words<2>>);
    define("load_dwordx3", "read_b96", load<Memory, Words<3>>);
    define("load_dwordx4", "read_b128", load<Memory, Words<4>>);
    define("store_byte", "write_b8", store<Memory, 1>);
    define("store_byte_d16_hi", "write_b8_d16_hi", store<Memory, 1, 2>);
    define("store_short", "write_b16", store<Memory, 2>);
    define("store_short_d16_hi", "write_b16_d16_hi", store<Memory, 2, 2>);
    define("store_dword", "write_b32", store<Memory, 4>);
    define("store_dwordx2", "write_b64", store<Memory, 8>);
    define("store_dwordx3", "write_b96", store<Memory, 12>);
    define("store_dwordx4", "write_b128", store<Memory, 16>);
}

template <int Count>
void define_double_accesses(InstructionSet& set) {
    const std::string type = "_b" + std::to_string(32 * Count);
    set["ds_read2" + type] = load_two<Count, 1>;
    set["ds_read2st64" + type] = load_two<Count, 64>;
    set["ds_write2" + type] = store_two<Count, 1>;
    set["ds_write2st64" + type] = store_two<Count, 64>;
}

}  // namespace

void define_memory_accesses(InstructionSet& set) {
    for (const std::string width : {"", "x2", "x4", "x8", "x16"}) set["s_load_dword" + width] = load_scalars;
    define_loads_and_stores<Global>(set, "global_");
    define_loads_and_stores<Flat>(set, "flat_");
    define_loads_and_stores<Buffer>(set, "buffer_");
    define_loads_and_stores<Scratch<1>>(set, "scratch_");
    define_loads_and_stores<Shared>(set, "ds_");
    define_double_accesses<1>(set);
    define_double_accesses<2>(set);
    define_atomics<uint32_t, float>(set);
    define_atomics<uint64_t, double>(set);
}

}  // namespace emulator
