#pragma once

// Reading an instruction's sources and writing its result, with all their modifiers.

#include "isa/bits.hpp"
#include "isa/instruction.hpp"

namespace emulator {

/// What decides how a constant is widened, and where the sign bit is.
struct Format {
    int bytes;
    bool is_real;
    bool is_signed;
};

template <class T>
inline constexpr Format format_of{sizeof(T), std::is_floating_point_v<T>, std::is_signed_v<T>};

uint64_t constant_bits(const Wavefront& wave, const Operand& operand, Format format);

/// An operand that is the same in all lanes.
template <class T>
T read_scalar(const Wavefront& wave, const Operand& operand) {
    if (operand.kind != Operand::Kind::scalar) return from_bits<T>(constant_bits(wave, operand, format_of<T>));
    return from_bits<T>(sizeof(T) == 8 ? wave.pair(operand.first) : wave.s[operand.first]);
}

template <class T>
void write_scalar(Wavefront& wave, const Operand& operand, T value) {
    if constexpr (sizeof(T) == 8)
        wave.set_pair(operand.first, bits_of(value));
    else
        wave.s[operand.first] = uint32_t(value);
}

/// Fills one register, or two for 64 bits, with the values of any operand.
void evaluate(const Wavefront& wave, const Instruction& instruction, const Operand& operand, Format format,
              Register* into);
/// Writes one register, or two, to the first operand, in the lanes that are enabled.
void commit(Wavefront& wave, const Instruction& instruction, Format format, Register* values);

/// A bit for each lane whose flag is 1, where all flags are 0 or 1.
uint64_t mask_of(const Register& flags);

/// The values of one source in all lanes.
template <class T>
class Source {
public:
    Source(const Wavefront& wave, const Instruction& instruction, int number) {
        const Operand& operand = instruction.operands[number];
        words_ = operand.is_plain_vector ? &wave.v[operand.first] : evaluated_.data();
        if (!operand.is_plain_vector) evaluate(wave, instruction, operand, format_of<T>, evaluated_.data());
    }
    Source(const Source&) = delete;
    Source& operator=(const Source&) = delete;

    T operator[](int lane) const {
        if constexpr (sizeof(T) == 8)
            return from_bits<T>(words_[0][lane] | uint64_t{words_[1][lane]} << 32);
        else
            return from_bits<T>(words_[0][lane]);
    }

private:
    const Register* words_;
    std::array<Register, (sizeof(T) + 3) / 4> evaluated_;
};

/// Makes `value_of(lane)` the result. That is computed for inactive lanes too, so that the loop becomes vector code.
template <class ValueOf>
void write_result(Wavefront& wave, const Instruction& instruction, const ValueOf& value_of) {
    using T = decltype(value_of(0));
    std::array<Register, (sizeof(T) + 3) / 4> words;
    for (int lane = 0; lane < lanes; ++lane) {
        const uint64_t bits = bits_of(value_of(lane));
        words[0][lane] = uint32_t(bits);
        if constexpr (sizeof(T) == 8) words[1][lane] = uint32_t(bits >> 32);
    }
    commit(wave, instruction, format_of<T>, words.data());
}

/// The active lanes for which `holds(lane)`.
template <class Holds>
uint64_t active_lanes_where(const Wavefront& wave, const Holds& holds) {
    Register flags;
    for (int lane = 0; lane < lanes; ++lane) flags[lane] = holds(lane) ? 1 : 0;
    return mask_of(flags) & wave.exec();
}

/// The parameters of a lambda.
template <class... Types>
struct TypeList {};
template <class Result, class Lambda, class... Types>
TypeList<Types...> parameters_of(Result (Lambda::*)(Types...) const);
template <class Lambda>
using Parameters = decltype(parameters_of(&Lambda::operator()));

/// Calls `use` with a Source for each of the types, from the operand `first` on.
template <class Use, class Type, class... Rest>
void with_sources(const Wavefront& wave, const Instruction& instruction, int first, TypeList<Type, Rest...> /*types*/,
                  const Use& use) {
    const Source<Type> source(wave, instruction, first);
    if constexpr (sizeof...(Rest) == 0)
        use(source);
    else
        with_sources(wave, instruction, first + 1, TypeList<Rest...>{},
                     [&](const auto&... others) { use(source, others...); });
}

/// The instruction that applies a lambda, which captures nothing, in each lane. Its parameters are the sources.
template <class Lambda>
Execute lanewise(Lambda /*operation*/) {
    return [](Wavefront& wave, const Instruction& instruction) __attribute__((flatten)) {
        with_sources(wave, instruction, 1, Parameters<Lambda>{}, [&](const auto&... sources) {
            write_result(wave, instruction, [&](int lane) { return Lambda{}(sources[lane]...); });
        });
    };
}

}  // namespace emulator
