#pragma once

#include "ashlar/geometry/axes/crossing.hpp"
#include "ashlar/particles/species.hpp"

namespace ashlar::detail::inline particles {

/// The sides of the domain along one axis.
struct Interval {
    double lo;
    double hi;
    double lowest;  ///< the positions that can be stored, from `lo` to short of `hi`
    double highest;
    double stored_lo;  ///< what a position on a wall becomes when it is stored, if that is further out
    double stored_hi;
    bool is_periodic;
    WallAction low_wall;
    WallAction high_wall;

    struct Outcome {
        double x;
        bool is_reversed = false;
        int crossed = -1;  ///< 0 or 1 for a low or high wall that it lies beyond, and that does not reflect
    };

    /// For a finite `x`, however far out. A particle on a wall has not crossed it.
    ASHLAR_INLINE Outcome confine(double x) const {
        Outcome outcome{x};
        const bool is_outside = x < stored_lo || x > stored_hi;
        const bool mirrors_both = low_wall == WallAction::reflect && high_wall == WallAction::reflect;
        if (is_periodic ? x < lo || x >= hi : is_outside && mirrors_both) {
            const double length = hi - lo;
            const double period = is_periodic ? length : 2 * length;
            double past = x - lo;
            if (past < -period || past >= 2 * period) past = std::fmod(past, period);
            if (past >= period) past -= period;
            if (past < 0) past += period;
            outcome.is_reversed = past > length;
            outcome.x = lo + (outcome.is_reversed ? period - past : past);
        } else if (is_outside) {
            outcome.is_reversed = (x < lo ? low_wall : high_wall) == WallAction::reflect;
            if (outcome.is_reversed) outcome.x = x < lo ? lo + (lo - x) : hi - (x - hi);
            if (outcome.x < lo || outcome.x > hi) return {outcome.x, outcome.is_reversed, outcome.x > hi ? 1 : 0};
        }
        outcome.x = outcome.x < lowest ? lowest : outcome.x > highest ? highest : outcome.x;  // keeping a zero's sign
        return outcome;
    }
};

/// The sides of the domain, as the particles of one species meet them.
struct Enclosure {
    Interval x;
    Interval y;
    Interval z;
    Index is_singular;  ///< at the low side of r, the low side of theta, and the high one
    FarSide beyond_r;
    FarSide beyond_theta;

    /// Brings a position back from beyond the axis, the origin or a pole. Returns 1 for the directions that it
    /// reverses.
    ASHLAR_INLINE Index cross_singular_sides(Point& position) const {
        Index reversals = 0;
        const auto cross = [&](FarSide far) {
            if (far.is_upside_down) position.y = pi - position.y;
            if (far.is_half_turned) position.z += pi;
            reversals = reversals + far.reversed;
        };
        if (is_singular.x != 0 && position.x < 0) {
            position.x = -position.x;
            cross(beyond_r);
        }
        if ((is_singular.y != 0 && position.y < 0) || (is_singular.z != 0 && position.y > pi)) {
            position.y = position.y < 0 ? -position.y : 2 * pi - position.y;
            cross(beyond_theta);
        }
        return {reversals.x % 2, reversals.y % 2, reversals.z % 2};
    }

    static Enclosure of(const Geometry& geometry, const SpeciesSpec& spec) {
        const auto along = [&](int axis) {
            const double lo = geometry.lo()[axis];
            const double hi = geometry.hi()[axis];
            Interval interval{lo,
                              hi,
                              lo,
                              std::nextafter(hi, lo),
                              lo,
                              hi,
                              geometry.periodic()[axis] != 0,
                              spec.walls.at(Side::low(axis)),
                              spec.walls.at(Side::high(axis))};
            if (!spec.single_positions) return interval;
            interval.stored_lo = lesser<double>(lo, float(lo));
            interval.stored_hi = greater<double>(hi, float(hi));
            interval.lowest = float(lo) >= lo ? float(lo) : std::nextafter(float(lo), HUGE_VALF);
            interval.highest = float(hi) < hi ? float(hi) : std::nextafter(float(hi), -HUGE_VALF);
            return interval;
        };
        return {along(0),
                along(1),
                along(2),
                {geometry.is_singular(0, false), geometry.is_singular(1, false), geometry.is_singular(1, true)},
                FarSide::of(geometry, 0),
                FarSide::of(geometry, 1)};
    }
};

}  // namespace ashlar::detail::inline particles
