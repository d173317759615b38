#pragma once

// From sums to densities: a point's amount over its volume. All are collective.

#include "ashlar/mesh/field.hpp"
#include "ashlar/particles/deposit/sums.hpp"

namespace ashlar::detail::inline particles {

/// One component of a level's sums, which have been folded at the walls, and what other levels bring.
struct DensityTerms {
    int component;
    WallParity parity;
    double scale;                               ///< from amounts to the units of the sums
    const Field<double>* from_above = nullptr;  ///< see level_shares.hpp
    /// If set, only the open cells count, and the points on the level's own edge take the values `from_below`.
    const Field<int>* states = nullptr;
    const Field<double>* from_below = nullptr;
};

/// Where a density goes.
struct Delivery {
    Field<double>& field;
    int component = 0;
    double factor = 1;
    bool adds = false;
};

/// It spoils the sums for any further use.
void find_density(const LevelSums& sums, const DensityTerms& terms, const Delivery& delivery);
void deliver(const Field<double>& density, const Delivery& delivery);

/// Gives the points of `fine` within `reach` cells of its level's edge, or without that all, the values of `coarse`.
void take_from_below(const Field<double>& coarse, Field<double>& fine, std::optional<Index> reach = {});

}  // namespace ashlar::detail::inline particles
