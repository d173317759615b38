#pragma once

// Problems with known answers. Each gives the primitive variables at a place and time.

#include "gas.hpp"

namespace gas {

// Sod's (1978) tube along x, with its membrane at 0.5: a rarefaction runs left, and a contact and a shock right.
struct Sod {
    double gamma;
    double middle_pressure = 0.3;
    double middle_speed = 0;

    // Where the rarefaction and the shock give the gas the same speed.
    explicit Sod(double ratio) : gamma(ratio) {
        double low = 0.1;
        double high = 1;
        for (int halving = 0; halving < 60; ++halving) {
            middle_pressure = (low + high) / 2;
            middle_speed =
                2 * std::sqrt(gamma) / (gamma - 1) * (1 - std::pow(middle_pressure, (gamma - 1) / (2 * gamma)));
            (middle_speed > (middle_pressure - 0.1) / swept_mass() ? low : high) = middle_pressure;
        }
    }

    // By the shock, per unit of time.
    ASHLAR_INLINE double swept_mass() const {
        return std::sqrt(0.125 * ((gamma + 1) * middle_pressure + (gamma - 1) * 0.1) / 2);
    }

    ASHLAR_INLINE State operator()(Point at, double time) const {
        const double x = at.x - 0.5;
        const double sound = std::sqrt(gamma);
        const double shock = swept_mass() / 0.125;
        if (x <= -sound * time) return {1, 0, 0, 0, 1};
        if (x >= shock * time) return {0.125, 0, 0, 0, 0.1};
        if (x > middle_speed * time)
            return {0.125 * shock / (shock - middle_speed), middle_speed, 0, 0, middle_pressure};
        const double speed = lesser(middle_speed, 2 / (gamma + 1) * (sound + x / time));
        const double thinned = std::pow(1 - (gamma - 1) / 2 * speed / sound, 2 / (gamma - 1));
        return {thinned, speed, 0, 0, std::pow(thinned, gamma)};
    }
};

// A ripple of density, carried along the diagonal of the periodic unit cube.
struct Wave {
    ASHLAR_INLINE State operator()(Point at, double time, Index active) const {
        const double phase = (at.x - time) + active.y * (at.y - time) + active.z * (at.z - time);
        return {1 + 0.2 * std::sin(2 * pi * phase), 1, 1, 1, 1};
    }
};

// A unit of energy at the origin of a cold gas of unit density. The energy starts in a bump of this radius, smooth
// enough that a few cells add up to it.
struct Sedov {
    double gamma;
    double radius;

    ASHLAR_INLINE State operator()(Point at) const {
        const double inside = greater(0.0, 1 - (square(at.x) + square(at.y) + square(at.z)) / square(radius));
        return {1, 0, 0, 0, 1e-5 + (gamma - 1) * square(inside) * 105 / (32 * pi * radius * square(radius))};
    }

    // The similarity solution (Sedov 1959), for a gamma of 1.4.
    static double shock_radius(double time) { return 1.0328 * std::pow(time, 0.4); }
};

}  // namespace gas
