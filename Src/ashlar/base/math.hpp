#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <type_traits>

#include "ashlar/base/portable.hpp"

namespace ashlar {

/// To the nearest double.
inline constexpr double pi = 3.14159265358979323846;

/// `a < b ? a : b`. Unlike `std::min` it takes values, so a loop that calls it vectorises.
template <class T>
ASHLAR_INLINE constexpr T lesser(T a, T b) {
    return a < b ? a : b;
}

/// `a > b ? a : b`, in place of `std::max`.
template <class T>
ASHLAR_INLINE constexpr T greater(T a, T b) {
    return a > b ? a : b;
}

/// `condition ? a : b` with both sides evaluated, which leaves no branch in the way of vectorising.
template <class T>
ASHLAR_INLINE constexpr T choose(bool condition, T a, T b) {
#if ASHLAR_GCC_CPU
    // GCC would move each side's arithmetic into a branch, and then not dare to take it out again.
    if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
        using Bits = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;
        const Bits mask = -Bits{condition};
        return std::bit_cast<T>((std::bit_cast<Bits>(a) & mask) | (std::bit_cast<Bits>(b) & ~mask));
    }
#endif
    return condition ? a : b;
}

/// `x * x`.
template <class T>
ASHLAR_INLINE constexpr T square(T x) {
    return x * x;
}

/// `std::sqrt` with no branch to set errno, which would keep GCC from vectorising.
#if ASHLAR_GCC_CPU
__attribute__((const, simd("notinbranch"))) double square_root(double x) noexcept;
#else
ASHLAR_INLINE double square_root(double x) { return std::sqrt(x); }
#endif

/// Rounds towards minus infinity, as coarsening a negative index must. `divisor` is positive.
ASHLAR_INLINE constexpr int floor_divide(int n, int divisor) { return n >= 0 ? n / divisor : -1 - (-1 - n) / divisor; }

/// For integers: rounds upwards. `n` is not negative, and `divisor` is positive.
template <class T>
ASHLAR_INLINE constexpr T ceil_divide(T n, T divisor) {
    return (n + divisor - 1) / divisor;
}

/// The least multiple that is at least `n`, on the same terms.
template <class T>
ASHLAR_INLINE constexpr T round_up(T n, T multiple) {
    return ceil_divide(n, multiple) * multiple;
}

}  // namespace ashlar
