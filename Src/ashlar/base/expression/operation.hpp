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

/// If the operation takes a few instructions, calls `use(function)` and returns true. A loop within `use` then has no
/// switch in it. A function of one operand ignores its second.
template <class Use>
ASHLAR_INLINE bool with_cheap_function(Operation operation, const Use& use) {
    switch (operation) {
        case Operation::add: use([](double a, double b) { return a + b; }); break;
        case Operation::subtract: use([](double a, double b) { return a - b; }); break;
        case Operation::multiply: use([](double a, double b) { return a * b; }); break;
        case Operation::divide: use([](double a, double b) { return a / b; }); break;
        case Operation::less: use([](double a, double b) { return a < b ? 1.0 : 0.0; }); break;
        case Operation::less_or_equal: use([](double a, double b) { return a <= b ? 1.0 : 0.0; }); break;
        case Operation::equal: use([](double a, double b) { return a == b ? 1.0 : 0.0; }); break;
        case Operation::unequal: use([](double a, double b) { return a != b ? 1.0 : 0.0; }); break;
        // A NaN on either side comes through.
        case Operation::minimum: use([](double a, double b) { return std::isnan(a) ? a : lesser(a, b); }); break;
        case Operation::maximum: use([](double a, double b) { return std::isnan(a) ? a : greater(a, b); }); break;
        case Operation::negate: use([](double a, double /*b*/) { return -a; }); break;
        case Operation::square: use([](double a, double /*b*/) { return a * a; }); break;
        case Operation::cube: use([](double a, double /*b*/) { return a * a * a; }); break;
        case Operation::abs: use([](double a, double /*b*/) { return std::abs(a); }); break;
        case Operation::sqrt: use([](double a, double /*b*/) { return square_root(a); }); break;
        default: return false;
    }
    return true;
}

/// Any other operation on one or two operands. Inlined into an interpreter's loop, the coefficients of all these
/// functions would be loaded ahead of it, and take hundreds of a GPU's registers.
ASHLAR_KERNEL inline __attribute__((noinline)) double costly_function(Operation operation, double a, double b) {
    switch (operation) {
        case Operation::power: return std::pow(a, b);
        case Operation::atan2: return std::atan2(a, b);
        case Operation::modulo: return a - b * std::floor(a / b);
        case Operation::floor: return std::floor(a);
        case Operation::ceil: return std::ceil(a);
        case Operation::exp: return std::exp(a);
        case Operation::log: return std::log(a);
        case Operation::log10: return std::log10(a);
        case Operation::sin: return std::sin(a);
        case Operation::cos: return std::cos(a);
        case Operation::tan: return std::tan(a);
        case Operation::asin: return std::asin(a);
        case Operation::acos: return std::acos(a);
        case Operation::atan: return std::atan(a);
        case Operation::sinh: return std::sinh(a);
        case Operation::cosh: return std::cosh(a);
        case Operation::tanh: return std::tanh(a);
        default: return std::erf(a);
    }
}

/// Either kind, on the host.
inline double result_of(Operation operation, double a, double b) {
    double result = 0;
    if (with_cheap_function(operation, [&](const auto& function) { result = function(a, b); })) return result;
    return costly_function(operation, a, b);
}

}  // namespace ashlar::detail::inline base
