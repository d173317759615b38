#pragma once

// Sums that rounding gets wrong, with answers found without ExactSum.

#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include "support/dice.hpp"

namespace ashlar::test {

struct HardSum {
    std::string name;
    std::vector<double> terms;
    double answer;
};

/// Any sign, and up to 53 bits.
inline std::int64_t random_mantissa(Dice& dice) {
    const std::int64_t high = dice.bits() >> 11;
    const std::int64_t magnitude = high << 32 | dice.bits();
    return dice.one_in(2) ? magnitude : -magnitude;
}

/// Whole multiples of 2^`exponent`, which 128-bit integers add exactly.
inline HardSum scaled_integers(Dice& dice, int exponent) {
    __extension__ using DoubleVector = __int128;
    HardSum sum{"multiples of 2^" + std::to_string(exponent), std::vector<double>(dice.roll(1, 3000)), 0};
    const int widest_shift = dice.roll(0, 60);
    DoubleVector total = 0;
    for (double& term : sum.terms) {
        const std::int64_t mantissa = random_mantissa(dice);
        const int shift = dice.roll(0, widest_shift);
        term = std::ldexp(double(mantissa), exponent + shift);
        total += mantissa * (DoubleVector{1} << shift);
    }
    sum.answer = std::ldexp(double(total), exponent);
    return sum;
}

/// `survivor`, hidden among opposite pairs of magnitudes from 10^-`decades` to 10^`decades`.
inline HardSum cancelling_pairs(Dice& dice, int decades, double survivor) {
    HardSum sum{"pairs that cancel, over decades: ", {survivor}, survivor};
    sum.name += std::to_string(2 * decades);  // g++ 12 falsely warns of a chain of + here
    const int binades = decades * 10 / 3;
    for (int pair = 0; pair < 1000; ++pair) {
        const auto mantissa = double(random_mantissa(dice));
        const double term = std::ldexp(mantissa, dice.roll(-binades, binades) - 53);
        sum.terms.insert(sum.terms.end(), {term, -term});
    }
    dice.shuffle(sum.terms);
    return sum;
}

inline std::vector<HardSum> hard_sums() {
    using Limits = std::numeric_limits<double>;
    constexpr double huge = Limits::max();
    constexpr double tiny = Limits::denorm_min();
    constexpr double infinity = Limits::infinity();
    constexpr double nan = Limits::quiet_NaN();
    std::vector<HardSum> sums{
        {"zeros", {0.0, -0.0}, 0},
        {"a small term between large ones", {1e300, 1e-300, -1e300}, 1e-300},
        {"a tie that rounds down to even", {1, 0x1p-53}, 1},
        {"a tie that rounds up to even", {1 + 0x1p-52, 0x1p-53}, 1 + 0x1p-51},
        {"a tie broken upwards from far below", {1, 0x1p-53, tiny}, 1 + 0x1p-52},
        {"a tie broken downwards from far below", {1 + 0x1p-52, 0x1p-53, -tiny}, 1 + 0x1p-52},
        {"a negative tie, broken", {-1, -0x1p-53, -0x1p-200}, -1 - 0x1p-52},
        {"subnormals", {tiny, 4 * tiny, -2 * tiny}, 3 * tiny},
        {"normals with a subnormal difference", {Limits::min(), -Limits::min() - tiny}, -tiny},
        {"an overflow that is taken back", {huge, huge, huge, -huge, -huge}, huge},
        {"just short of overflow", {huge, 0x1p970, -tiny}, huge},
        {"overflow by rounding", {huge, 0x1p970}, infinity},
        {"overflow downwards", std::vector<double>(2000, -huge), -infinity},
        {"full batches of full mantissas", std::vector<double>(4096, 2 - 0x1p-52), 8192 - 0x1p-40},
        {"infinity", {1, infinity, -huge, infinity}, infinity},
        {"minus infinity beside an overflow", {huge, huge, -infinity}, -infinity},
        {"opposite infinities", {infinity, 1, -infinity}, nan},
        {"NaN", {1, nan, infinity}, nan},
        {"NaN with its sign set", {1, -nan}, nan},
    };
    Dice dice(1);
    for (int exponent = -1074; exponent < 900; exponent += 47) sums.push_back(scaled_integers(dice, exponent));
    for (const int decades : {1, 30, 100, 300}) sums.push_back(cancelling_pairs(dice, decades, 0.1));
    sums.push_back(cancelling_pairs(dice, 300, -tiny));
    return sums;
}

/// Equality under which NaN equals NaN.
inline bool same_number(double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); }

}  // namespace ashlar::test
