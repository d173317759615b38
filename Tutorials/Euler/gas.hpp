#pragma once

// An ideal gas: its variables, and the flux between two cells.

#include <ashlar/ashlar.hpp>

namespace gas {

using namespace ashlar;

// The conserved variables are density, momentum and total energy. The primitive ones, in the same places, are density,
// velocity and pressure.
enum : int { density, along_x, along_y, along_z, energy, count, pressure = energy };
using State = std::array<double, count>;

// A vector's components are named by the axes of the mesh.
inline std::vector<std::string> names_on(const Geometry& mesh, const std::string& vector, const std::string& last) {
    const auto along = [&](int axis) { return vector + '_' + name_of_axis(mesh.coordinates(), axis); };
    return {"density", along(0), along(1), along(2), last};
}

ASHLAR_INLINE State load(const View<const double>& values, Index cell) {
    return {values(cell, 0), values(cell, 1), values(cell, 2), values(cell, 3), values(cell, 4)};
}

ASHLAR_INLINE void store(const State& state, const View<double>& values, Index cell) {
    for (int n = 0; n < count; ++n) values(cell, n) = state[n];
}

struct Law {
    double gamma;
    double heat_capacity = 1 / (gamma - 1);

    ASHLAR_INLINE State conserved(const State& w) const {
        const double speed2 = square(w[along_x]) + square(w[along_y]) + square(w[along_z]);
        return {w[density], w[density] * w[along_x], w[density] * w[along_y], w[density] * w[along_z],
                heat_capacity * w[pressure] + 0.5 * w[density] * speed2};
    }

    ASHLAR_INLINE State primitive(const State& u) const {
        const double volume = 1 / u[density];
        const double momentum2 = square(u[along_x]) + square(u[along_y]) + square(u[along_z]);
        return {u[density], volume * u[along_x], volume * u[along_y], volume * u[along_z],
                (gamma - 1) * (u[energy] - 0.5 * volume * momentum2)};
    }

    // Cells per unit of time, over all axes. In cold, fast gas the pressure is a small difference of energies, and can
    // come out below zero at any length of step, so here and in the flux that is put up with.
    ASHLAR_INLINE double crossing_rate(const State& w, Point inverse_spacing) const {
        const double sound = square_root(std::abs(gamma * w[pressure] / w[density]));
        const auto along = [&](int axis) { return (std::abs(w[along_x + axis]) + sound) * inverse_spacing[axis]; };
        return along(0) + along(1) + along(2);
    }
};

// The HLLC flux of Toro, Spruce and Speares (1994), between piecewise linear primitive variables.
struct Hllc {
    Law law;

    // Half the monotonised central slope of a cell, from the differences across the face and across its far side.
    ASHLAR_INLINE static double rise(double far, double near) {
        const double outer = std::copysign(0.5, near) * far;
        const double inner = 0.5 * std::abs(near);
        const double half = lesser(lesser(outer, inner), 0.25 * (outer + inner));
        return std::copysign(half + std::abs(half), near);  // zero at an extremum, where `half` is negative
    }

    ASHLAR_INLINE State operator()(int i, int j, int k, int axis, View<const double> w) const {
        const Index above(i, j, k);
        const Index step = Index::unit(axis);
        State left;
        State right;
        ASHLAR_UNROLL
        for (int n = 0; n < count; ++n) {
            const double low = w(above - step, n);
            const double high = w(above, n);
            left[n] = low + rise(low - w(above - 2 * step, n), high - low);
            right[n] = high - rise(w(above + step, n) - high, high - low);
        }

        const int normal = along_x + axis;
        const bool is_left_hotter = left[pressure] * right[density] > right[pressure] * left[density];
        const double sound = square_root(std::abs(law.gamma * choose(is_left_hotter, left[pressure], right[pressure]) /
                                                  choose(is_left_hotter, left[density], right[density])));
        const double slowest = lesser(left[normal], right[normal]) - sound;
        const double fastest = greater(left[normal], right[normal]) + sound;
        const double into_left = left[density] * (slowest - left[normal]);
        const double into_right = right[density] * (fastest - right[normal]);
        const double contact =
            (right[pressure] - left[pressure] + into_left * left[normal] - into_right * right[normal]) /
            (into_left - into_right);

        // The face lies on one side of the contact, and perhaps beyond that side's wave.
        State side;
        ASHLAR_UNROLL
        for (int n = 0; n < count; ++n) side[n] = choose(contact >= 0, left[n], right[n]);
        const double wave = choose(contact >= 0, slowest, fastest);
        const bool is_behind = wave * choose(contact >= 0, 1.0, -1.0) < 0;
        const double speed = choose(is_behind, contact, side[normal]);
        const double push = side[pressure] + side[density] * (wave - side[normal]) * (speed - side[normal]);
        const double reach = speed / (wave - speed);

        State flux = law.conserved(side);
        ASHLAR_UNROLL
        for (int n = 0; n < count; ++n) flux[n] *= reach * (wave - side[normal]);
        flux[normal] += reach * (push - side[pressure]) + push;
        flux[energy] += reach * (push * speed - side[pressure] * side[normal]) + push * speed;
        return flux;
    }
};

// A body's wall, along which the gas slips. Only the pressure acts on it, raised by what it takes to stop the gas.
struct SlipWall {
    Law law;

    ASHLAR_INLINE State operator()(BodyWall wall, View<const double> values) const {
        const State w = load(values, wall.cell);
        const Point n = wall.normal;
        const double closing = w[along_x] * n.x + w[along_y] * n.y + w[along_z] * n.z;
        const double sound = square_root(std::abs(law.gamma * w[pressure] / w[density]));
        const double push = greater(w[pressure] + w[density] * closing * (sound + greater(closing, 0.0)), 0.0);
        return {0, push * n.x, push * n.y, push * n.z, 0};
    }
};

}  // namespace gas
