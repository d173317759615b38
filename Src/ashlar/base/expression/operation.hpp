#pragma once

// What each operator and function of a formula computes, for the parser's constants and for kernels alike.

#include <cmath>
#include <cstdint>

#include "ashlar/base/math.hpp"

namespace ashlar::detail::inline base {

/// Src/Fortran/offload/formula_values.f90 has the same list, in the same order.
enum class Operation : std::uint8_t {
    constant,
    variable,
    choose,
    // Of two operands.
    add,
    subtract,
    multiply,
    divide,
    less,
    less_or_equal,
    equal,
    unequal,
    minimum,
    maximum,
    power,
    atan2,
    modulo,
    // Of one.
    negate,
    square,
    cube,
    abs,
    sqrt,
    floor,
    ceil,
    exp,
    log,
    log10,
    sin,
    cos,
    tan,
    asin,
    acos,
    atan,
    sinh,
    cosh,
    tanh,
    erf,
    // Of a compiled formula only.
    load,
    save_and_load,
    branch,
    jump
};

constexpr int operand_count(Operation operation) {
    return operation < Operation::choose    ? 0
           : operation == Operation::choose ? 3
           : operation < Operation::negate  ? 2
                                            : 1;
}

/// Calls `function` without inlining it. In an interpreter's loop, the coefficients of all the library's functions
/// would be loaded ahead of it, and take hundreds of a GPU's registers.
template <class Function>
ASHLAR_KERNEL __attribute__((noinline)) double call_apart(Function function, double a, double b) {
    return function(a, b);
}

/// Calls `use(function)` for an operation on one or two operands. A loop within `use` then has no switch in it. A
/// function of one operand ignores its second.
template <class Use>
ASHLAR_INLINE void with_function(Operation operation, const Use& use) {
    const auto costly = [&](auto function) { use([=](double a, double b) { return call_apart(function, a, b); }); };
    switch (operation) {
        case Operation::add: return use([](double a, double b) { return a + b; });
        case Operation::subtract: return use([](double a, double b) { return a - b; });
        case Operation::multiply: return use([](double a, double b) { return a * b; });
        case Operation::divide: return use([](double a, double b) { return a / b; });
        case Operation::less: return use([](double a, double b) { return a < b ? 1.0 : 0.0; });
        case Operation::less_or_equal: return use([](double a, double b) { return a <= b ? 1.0 : 0.0; });
        case Operation::equal: return use([](double a, double b) { return a == b ? 1.0 : 0.0; });
        case Operation::unequal: return use([](double a, double b) { return a != b ? 1.0 : 0.0; });
        // A NaN on either side comes through.
        case Operation::minimum: return use([](double a, double b) { return std::isnan(a) ? a : lesser(a, b); });
        case Operation::maximum: return use([](double a, double b) { return std::isnan(a) ? a : greater(a, b); });
        case Operation::negate: return use([](double a, double /*b*/) { return -a; });
        case Operation::square: return use([](double a, double /*b*/) { return a * a; });
        case Operation::cube: return use([](double a, double /*b*/) { return a * a * a; });
        case Operation::abs: return use([](double a, double /*b*/) { return std::abs(a); });
        case Operation::sqrt: return use([](double a, double /*b*/) { return square_root(a); });
        case Operation::power: return costly([](double a, double b) { return std::pow(a, b); });
        case Operation::atan2: return costly([](double a, double b) { return std::atan2(a, b); });
        case Operation::modulo: return costly([](double a, double b) { return a - b * std::floor(a / b); });
        case Operation::floor: return costly([](double a, double /*b*/) { return std::floor(a); });
        case Operation::ceil: return costly([](double a, double /*b*/) { return std::ceil(a); });
        case Operation::exp: return costly([](double a, double /*b*/) { return std::exp(a); });
        case Operation::log: return costly([](double a, double /*b*/) { return std::log(a); });
        case Operation::log10: return costly([](double a, double /*b*/) { return std::log10(a); });
        case Operation::sin: return costly([](double a, double /*b*/) { return std::sin(a); });
        case Operation::cos: return costly([](double a, double /*b*/) { return std::cos(a); });
        case Operation::tan: return costly([](double a, double /*b*/) { return std::tan(a); });
        case Operation::asin: return costly([](double a, double /*b*/) { return std::asin(a); });
        case Operation::acos: return costly([](double a, double /*b*/) { return std::acos(a); });
        case Operation::atan: return costly([](double a, double /*b*/) { return std::atan(a); });
        case Operation::sinh: return costly([](double a, double /*b*/) { return std::sinh(a); });
        case Operation::cosh: return costly([](double a, double /*b*/) { return std::cosh(a); });
        case Operation::tanh: return costly([](double a, double /*b*/) { return std::tanh(a); });
        default: return costly([](double a, double /*b*/) { return std::erf(a); });
    }
}

/// On the host.
double result_of(Operation operation, double a, double b);

}  // namespace ashlar::detail::inline base
