#pragma once

// Operations on bits that the scalar and the vector unit share.

#include <bit>
#include <type_traits>

#include "basics.hpp"

namespace emulator {

template <class T>
T from_bits(uint64_t bits) {
    if constexpr (std::is_same_v<T, double>)
        return std::bit_cast<double>(bits);
    else if constexpr (std::is_same_v<T, float>)
        return std::bit_cast<float>(uint32_t(bits));
    else
        return T(bits);
}

/// With zeros above them.
template <class T>
uint64_t bits_of(T value) {
    if constexpr (std::is_same_v<T, double>)
        return std::bit_cast<uint64_t>(value);
    else if constexpr (std::is_same_v<T, float>)
        return std::bit_cast<uint32_t>(value);
    else
        return std::make_unsigned_t<T>(value);
}

template <class T>
inline constexpr uint32_t width_of = 8 * sizeof(T);

// A shift uses only as many bits of its count as it needs. One of a signed value to the right keeps the sign.
template <class T>
T shift_left(T value, uint32_t count) {
    return T(value << count % width_of<T>);
}
template <class T>
T shift_right(T value, uint32_t count) {
    return T(value >> count % width_of<T>);
}

/// The `width` bits from `offset` on, extended as `T` is.
template <class T>
T bit_field(T value, uint32_t offset, uint32_t width) {
    const T shifted = shift_right(value, offset);
    if (width == 0) return 0;
    if (width >= width_of<T>) return shifted;
    return T(T(shifted << (width_of<T> - width)) >> (width_of<T> - width));
}

inline uint32_t bit_mask(uint32_t width, uint32_t offset) { return shift_left(shift_left(1U, width) - 1, offset); }

// These three are -1 if there is no such bit.
template <class T>
int32_t lowest_set_bit(T value) {
    return value == 0 ? -1 : std::countr_zero(value);
}
template <class T>
int32_t leading_zeros(T value) {
    return value == 0 ? -1 : std::countl_zero(value);
}
template <class T>
int32_t leading_sign_bits(T value) {
    return leading_zeros(std::make_unsigned_t<T>(value < 0 ? ~value : value));
}

/// The upper half of the product.
template <class T>
T multiply_high(T a, T b) {
    using DoubleVector = std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>;
    return T(DoubleVector{a} * b >> 32);
}

/// "u32", "i16", "f64" and so on, as in a mnemonic.
template <class T>
std::string type_name() {
    return (std::is_floating_point_v<T> ? "f" : std::is_signed_v<T> ? "i" : "u") + std::to_string(width_of<T>);
}

}  // namespace emulator
