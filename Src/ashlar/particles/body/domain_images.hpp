#pragma once

#include "ashlar/geometry/axes/vectors.hpp"
#include "ashlar/particles/species.hpp"

namespace ashlar::detail::inline particles {

/// The copies of the domain that lie beyond its periodic sides and its mirrors. A particle's way is straight through
/// them, and meets the body's copies there.
struct DomainImages {
    enum Beyond : std::uint8_t { nothing, copy, mirror };

    struct Axis {
        double lo;
        double length;  ///< zero if it is inactive
        int low;        ///< a Beyond
        int high;

        /// The share of a way after which it next passes from one image to another; at least 1 if it does not.
        ASHLAR_INLINE double share_to_side(double from, double way) const {
            if (length == 0 || std::abs(way) < 1e-100) return 1;
            const double images = (from - lo) / length;
            const double next = way > 0 ? std::floor(images + 1e-12) + 1 : std::ceil(images - 1e-12) - 1;
            return (lo + next * length - from) / way;
        }
    };

    /// A place `x` of one image is at `sign x + shift` in the domain. Both are zero along an inactive axis.
    struct Image {
        Point sign;
        Point shift;
        bool exists = true;

        ASHLAR_INLINE Point in_domain(Point at) const { return times(sign, at) + shift; }
    };

    Axis x, y, z;

    static DomainImages of(const Geometry& geometry, const ParticleWalls& walls) {
        const auto along = [&](int axis) {
            const auto beyond = [&](bool is_high) {
                const bool reflects = walls.at({axis, is_high}) == WallAction::reflect;
                return geometry.periodic()[axis] != 0                    ? copy
                       : reflects || geometry.is_singular(axis, is_high) ? mirror
                                                                         : nothing;
            };
            return Axis{geometry.lo()[axis], geometry.active()[axis] * (geometry.hi() - geometry.lo())[axis],
                        beyond(false), beyond(true)};
        };
        return {along(0), along(1), along(2)};
    }

    ASHLAR_INLINE double share_to_side(Point from, Point way) const {
        return lesser(x.share_to_side(from.x, way.x),
                      lesser(y.share_to_side(from.y, way.y), z.share_to_side(from.z, way.z)));
    }

    ASHLAR_INLINE Image image_at(Point at) const {
        Image image;
        const auto along = [&](const Axis& axis, double place, double& sign, double& shift) {
            if (axis.length == 0) return;
            const double number = place == axis.lo + axis.length ? 0 : std::floor((place - axis.lo) / axis.length);
            if (((number < 0 || number > 1) && axis.low == nothing) ||
                ((number > 0 || number < -1) && axis.high == nothing))
                image.exists = false;
            const bool is_mirrored = axis.low != copy && 2 * std::floor(number / 2) != number;
            sign = is_mirrored ? -1 : 1;
            shift = is_mirrored ? 2 * axis.lo + (number + 1) * axis.length : -number * axis.length;
        };
        along(x, at.x, image.sign.x, image.shift.x);
        along(y, at.y, image.sign.y, image.shift.y);
        along(z, at.z, image.sign.z, image.shift.z);
        return image;
    }
};

}  // namespace ashlar::detail::inline particles
