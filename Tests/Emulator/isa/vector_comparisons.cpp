// Comparisons in each lane, which give a mask.

#include <cmath>
#include <functional>
#include <limits>

#include "isa/instruction_set.hpp"
#include "isa/operands.hpp"

namespace emulator {
namespace {

template <class A, class B, class Relation>
void compare(Wavefront& wave, const Instruction& instruction) {
    const Source<A> a(wave, instruction, 1);
    const Source<B> b(wave, instruction, 2);
    write_scalar(wave, instruction.operands[0],
                 active_lanes_where(wave, [&](int lane) { return Relation{}(a[lane], b[lane]); }));
}

template <class Relation>
struct Not {
    bool operator()(auto a, auto b) const { return !Relation{}(a, b); }
};

struct LessOrGreater {
    bool operator()(auto a, auto b) const { return std::islessgreater(a, b); }
};

struct Unordered {
    bool operator()(auto a, auto b) const { return std::isunordered(a, b); }
};

// The bits of `classes` stand for a signalling NaN, a quiet one, and then the kinds of number from -∞ up to ∞.
struct IsOfClass {
    template <class Real>
    bool operator()(Real value, uint32_t classes) const {
        using Limits = std::numeric_limits<Real>;
        const Real size = std::abs(value);
        const int rank = int{size > 0} + int{size >= Limits::min()} + int{size > Limits::max()};
        const auto is_quiet = int(bits_of(value) >> (Limits::digits - 2) & 1);
        const int bit = std::isnan(value) ? is_quiet : std::signbit(value) ? 5 - rank : 6 + rank;
        return (classes >> bit & 1) != 0;
    }
};

template <class T, class Relation>
void define_relation(InstructionSet& set, const std::string& name, const std::string& name_of_negation) {
    set["v_cmp_" + name + "_" + type_name<T>()] = compare<T, T, Relation>;
    set["v_cmp_" + name_of_negation + "_" + type_name<T>()] = compare<T, T, Not<Relation>>;
}

template <class T>
void define_for_integers(InstructionSet& set) {
    define_relation<T, std::equal_to<>>(set, "eq", "ne");
    define_relation<T, std::less<>>(set, "lt", "ge");
    define_relation<T, std::greater<>>(set, "gt", "le");
}

template <class T>
void define_for_reals(InstructionSet& set) {
    define_relation<T, std::equal_to<>>(set, "eq", "neq");
    define_relation<T, std::less<>>(set, "lt", "nlt");
    define_relation<T, std::less_equal<>>(set, "le", "nle");
    define_relation<T, std::greater<>>(set, "gt", "ngt");
    define_relation<T, std::greater_equal<>>(set, "ge", "nge");
    define_relation<T, LessOrGreater>(set, "lg", "nlg");
    define_relation<T, Unordered>(set, "u", "o");
    set["v_cmp_class_" + type_name<T>()] = compare<T, uint32_t, IsOfClass>;
}

}  // namespace

void define_vector_comparisons(InstructionSet& set) {
    define_for_integers<int16_t>(set);
    define_for_integers<uint16_t>(set);
    define_for_integers<int32_t>(set);
    define_for_integers<uint32_t>(set);
    define_for_integers<int64_t>(set);
    define_for_integers<uint64_t>(set);
    define_for_reals<float>(set);
    define_for_reals<double>(set);
}

}  // namespace emulator
