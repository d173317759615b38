#pragma once

// Sums whose rounding is the same when the mesh is mirrored or its axes are swapped, so that a symmetric problem keeps
// its symmetry to the bit. They sort their terms, and add the outer two first, so negating all terms negates the sum.

#include "ashlar/base/index.hpp"
#include "ashlar/base/math.hpp"

namespace ashlar::detail::inline base {

/// Of one term for each axis. It is NaN unless all are finite.
template <class T>
ASHLAR_INLINE T symmetric_sum(T a, T b, T c) {
    const T low = lesser(a, b);
    const T high = greater(a, b);
    const T middle = greater(low, lesser(high, c));
    // The comparisons may drop a NaN, which the last term brings back.
    return (lesser(low, c) + greater(high, c)) + (middle + 0 * (a + b + c));
}

/// Leaves the lesser in `low`. A NaN stays in one of the two, and sets off no trap, so that one which is averaged down
/// is still named by the check after the step.
template <class T>
ASHLAR_INLINE void put_in_order(T& low, T& high) {
#if ASHLAR_DEVICE_PASS
    const bool is_in_order = low < high;
#else
    const bool is_in_order = std::isless(low, high);
#endif
    const T least = choose(is_in_order, low, high);
    high = choose(is_in_order, high, low);
    low = least;
}

/// Of `value(corner)` over the eight corners of a cube, whose indices are 0 or 1. A symmetry of the cube only permutes
/// its four diagonals, so the ends of each can be added before the sort.
ASHLAR_ANY_CALLER
template <class Value>
ASHLAR_INLINE auto sum_of_corners(const Value& value) {
    decltype(value(Index{})) a{};
    auto b = a;
    auto c = a;
    auto d = a;
    // The values move along, because an array with a varying index would not stay in a GPU's registers.
    for (int diagonal = 0; diagonal < 4; ++diagonal) {
        const Index corner(0, diagonal & 1, diagonal >> 1);
        d = c;
        c = b;
        b = a;
        a = value(corner) + value(1 - corner);
    }
    put_in_order(a, b);
    put_in_order(c, d);
    put_in_order(a, c);
    put_in_order(b, d);
    return (a + d) + (b + c);
}

/// The mean of `value(point)` over the points from 0 to `count` - 1, added with x fastest. It is not symmetric, but
/// holds only one copy of the code of `value`.
ASHLAR_ANY_CALLER
template <class Value>
ASHLAR_INLINE auto mean_in_order(Index count, const Value& value) {
    using T = decltype(value(Index{}));
    T total = 0;
    for (int k = 0; k < count.z; ++k)
        for (int j = 0; j < count.y; ++j)
            for (int i = 0; i < count.x; ++i) total += value(Index(i, j, k));
    return total / T(count.x * count.y * count.z);
}

/// The same mean. For counts of 1, 2 or 4, which are those of a hierarchy, it is symmetric, and exact for a constant.
ASHLAR_ANY_CALLER
template <class Value>
ASHLAR_INLINE auto symmetric_mean(Index count, const Value& value) {
    const Index halves = lesser(count, 2);
    const Index half = lesser(greater(count - 2, 1), 2);
    const auto mean_from = [&](Index first, Index extent) {
        if (extent == 2) return sum_of_corners([&](Index corner) { return value(first + corner); }) / 8;
        // A square needs no sort, having only two diagonals. A line or a point is one with its corners repeated.
        const Index last = extent - 1;
        const Index side = last.x == 1 ? Index(1, 0, 0) : Index(0, last.y, 0);
        return ((value(first) + value(first + last)) + (value(first + side) + value(first + last - side))) / 4;
    };
    if (count == 1) return value(Index(0));
    if (count == halves) return mean_from(0, count);
    if (count == halves * half)
        return sum_of_corners([&](Index corner) { return mean_from(corner * (halves - 1) * half, half); }) / 8;
    return mean_in_order(count, value);
}

/// What stands for a mean of integers, which are labels rather than amounts.
ASHLAR_ANY_CALLER
template <class Value>
ASHLAR_INLINE auto largest_over(Index count, const Value& value) {
    auto largest = value(Index(0));
    for (int k = 0; k < count.z; ++k)
        for (int j = 0; j < count.y; ++j)
            for (int i = 0; i < count.x; ++i) largest = greater(largest, value(Index(i, j, k)));
    return largest;
}

}  // namespace ashlar::detail::inline base
