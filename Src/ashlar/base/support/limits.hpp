#pragma once

// How much a program may declare. Every plot and checkpoint can hold that much, and every reader accepts it.

namespace ashlar::detail::inline base {

inline constexpr int most_species = 1 << 16;     ///< of a hierarchy
inline constexpr int most_attributes = 1 << 16;  ///< of a species
inline constexpr int most_values = 1 << 16;      ///< declared values of a hierarchy

}  // namespace ashlar::detail::inline base
