#pragma once

#include "ashlar/amr/amr_field.hpp"

namespace ashlar::detail::inline particles {

/// The sign with which each wall mirrors a deposit: 1 where the field is even, and -1 where it is odd.
struct WallParity {
    Index low = 1;
    Index high = 1;

    /// A component is odd at a wall if its condition there is u = 0 along the whole wall. Any other boundary, or none,
    /// counts as even, which conserves the total. Collective.
    static WallParity of(const AmrField<double>& field, int component);

    /// The points of a domain, without those on its odd walls, where each particle and its image cancel.
    [[nodiscard]] Box uncancelled_points(const Box& domain, Centring centring) const {
        const Box points = centring.points(domain);
        return {points.lo - centring.nodal * lesser(low, 0), points.hi + centring.nodal * lesser(high, 0)};
    }
};

}  // namespace ashlar::detail::inline particles
