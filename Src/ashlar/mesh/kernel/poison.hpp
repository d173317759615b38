#pragma once

// Poison is a value that no right program computes. It is put where a program must write, or must not read, and is
// looked for in what the program has written.

#include <bit>
#include <optional>

#include "ashlar/mesh/measures.hpp"

namespace ashlar::detail::inline mesh {

enum class Poison : std::uint8_t { unwritten, stale_ghost };

/// Integers have no NaN, so theirs is a multiple of this arbitrary number. A stencil's sum of them does not overflow.
inline constexpr int integer_poison_unit = 23'456'789;

/// For reals it is a quiet NaN, which arithmetic passes on without a trap. Its payload tells it from the NaN of an
/// invalid operation, and lies in the bits that float and double share.
template <FieldValue T>
ASHLAR_INLINE T poison_value(Poison kind) {
    const bool is_unwritten = kind == Poison::unwritten;
    [[maybe_unused]] const std::uint32_t payload = is_unwritten ? 0x2bad01 : 0x2bad02;
    if constexpr (std::is_same_v<T, double>)
        return std::bit_cast<double>(std::uint64_t{0x7ff8} << 48 | std::uint64_t{payload} << 29);
    else if constexpr (std::is_same_v<T, float>)
        return std::bit_cast<float>(0x7fc00000 | payload);
    else
        return is_unwritten ? -3 * integer_poison_unit + 54'321 : 4 * integer_poison_unit;
}

/// Whether `value` is that poison, or was computed from it.
template <FieldValue T>
ASHLAR_INLINE bool is_poison(T value, Poison kind) {
    if constexpr (std::is_floating_point_v<T>) {
        using Bits = std::conditional_t<std::is_same_v<T, double>, std::uint64_t, std::uint32_t>;
        return std::bit_cast<Bits>(value) << 1 == std::bit_cast<Bits>(poison_value<T>(kind)) << 1;  // of either sign
    } else {
        if (kind == Poison::unwritten) return value == poison_value<T>(kind);
        // Sums, differences, halves and quarters of poison and small numbers lie near a multiple of the unit.
        constexpr int margin = 128;
        const std::int64_t shifted = (value < 0 ? -std::int64_t{value} : value) + margin;
        return shifted >= integer_poison_unit && shifted % integer_poison_unit <= 2 * margin;
    }
}

/// Poisons the valid points of a field that has no values and is about to be written. Its ghosts stay as they are.
void set_to_poison(FieldBase& field);
/// The same for values that `require_no_unwritten` will check.
void poison_values(FieldBase& field);

/// The first point of this rank's part of `field`, with `ghosts` layers around it, that holds this poison.
std::optional<FieldPoint> find_poison(const FieldBase& field, Index ghosts, Poison kind);

/// Throws if any point of `field` still holds what `poison_values` put there. The message starts with `blame`, such as
/// "a step of level 0 did not write", and ends with `remedy`. Collective.
void require_no_unwritten(const FieldBase& field, const std::string& blame, const char* remedy);

}  // namespace ashlar::detail::inline mesh
