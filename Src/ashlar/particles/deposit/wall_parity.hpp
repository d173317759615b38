#pragma once

#include "ashlar/amr/hierarchy.hpp"
#include "ashlar/mesh/field_spec.hpp"

namespace ashlar::detail::inline particles {

/// The sign with which each wall mirrors a deposit: 1 where the field is even, and -1 where it is odd.
struct WallParity {
    Index low = 1;
    Index high = 1;

    /// A component is odd at a wall if its condition there is u = 0 along the whole wall. Any other boundary, or none,
    /// counts as even, which conserves the total; but with none, the part of a vector `along` an axis is odd at the
    /// walls across it, which conserves charge. Collective.
    static WallParity of(const Hierarchy& hierarchy, const FieldSpec& spec, int component,
                         int along = FieldSpec::scalar);

    /// The points of a domain, without those on its odd walls, where each particle and its image cancel.
    [[nodiscard]] Box uncancelled_points(const Box& domain, Centring centring) const {
        const Box points = centring.points(domain);
        return {points.lo - centring.nodal * lesser(low, 0), points.hi + centring.nodal * lesser(high, 0)};
    }
};

/// The walls of a domain, as mirrors for the points of one centring.
struct Mirrors {
    Box points;
    Index periodic;
    Index nodal;
    WallParity parity;

    static Mirrors of(const Geometry& geometry, Centring centring = {}, const WallParity& parity = {}) {
        return {centring.points(geometry.domain()), geometry.periodic(), centring.nodal, parity};
    }

    struct Image {
        Index point;
        int sign;
    };
    /// Within the walls. In a narrow domain that takes several reflections.
    ASHLAR_INLINE Image image_of(Index point) const {
        int sign = 1;
        const auto along = [&](int axis) {
            int at = point[axis];
            while (periodic[axis] == 0 && (at < points.lo[axis] || at > points.hi[axis])) {
                const bool is_low = at < points.lo[axis];
                sign *= is_low ? parity.low[axis] : parity.high[axis];
                at = is_low ? 2 * points.lo[axis] - at - (1 - nodal[axis])
                            : 2 * points.hi[axis] - at + (1 - nodal[axis]);
            }
            return at;
        };
        const Index image(along(0), along(1), along(2));
        return {image, sign};
    }
};

}  // namespace ashlar::detail::inline particles
