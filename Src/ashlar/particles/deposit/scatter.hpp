#pragma once

#include "ashlar/particles/deposit/sums.hpp"
#include "ashlar/particles/storage/population.hpp"

namespace ashlar::detail::inline particles {

/// What each particle of a store deposits.
struct Amounts {
    const void* values;
    ValueType type;

    ASHLAR_INLINE double operator[](int n) const {
        if (type == ValueType::float64) return static_cast<const double*>(values)[n];
        return type == ValueType::float32 ? double(static_cast<const float*>(values)[n])
                                          : static_cast<const int*>(values)[n];
    }
};

struct ScaleFindings {
    std::uint8_t is_filled;    ///< some amount is at least half of what the scale allows
    std::uint8_t is_exceeded;  ///< some amount is more than it allows, or NaN
    std::uint8_t padding[2];
};

/// How amounts are spread, on every level.
struct Spreading {
    Centring centring;
    Index widths;
    double scale;  ///< on every amount
    /// Where the kernels say how that scale suits. Amounts that are too large for it are left out.
    ScaleFindings* findings;
};

/// Spreads the amounts of one level's particles over the points of its open cells. `states` are its `cell_states`, as
/// deep as a cloud reaches, or null if there is no other level. Involves no other rank.
LevelSums scatter(Population::OnLevel& particles, const Layout& layout, const Field<int>* states, Amounts amounts,
                  const Spreading& spreading);

}  // namespace ashlar::detail::inline particles
