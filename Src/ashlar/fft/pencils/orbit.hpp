#pragma once

// From the Fourier coefficients of rearranged real values to the modes of each axis's own basis, and back. A mode mixes
// the coefficients k and L - k along each axis with walls, so kernels take all of those at once: an orbit.

#include "ashlar/fft/pencils/transform_axis.hpp"

namespace ashlar::detail::inline fft {

struct alignas(16) Complex {
    double re;
    double im;

    ASHLAR_INLINE Complex conjugate() const { return {re, -im}; }
    ASHLAR_INLINE Complex times_i() const { return {-im, re}; }
    ASHLAR_INLINE friend Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
    ASHLAR_INLINE friend Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
    ASHLAR_INLINE friend Complex operator*(double s, Complex a) { return {s * a.re, s * a.im}; }
    ASHLAR_INLINE friend Complex operator*(Complex a, Complex b) {
        return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
    }
};

/// Calls `visit(Index)` with 0 or 1 along each axis, for a coefficient or its partner: along x only if `AlongX`.
template <bool AlongX, class Visit>
ASHLAR_INLINE void for_each_in_orbit(const Visit& visit) {
    ASHLAR_UNROLL
    for (int n = 0; n < (AlongX ? 8 : 4); ++n) visit(Index(n >> 2, n & 1, n >> 1 & 1));
}

struct Orbit {
    Complex values[8];

    ASHLAR_INLINE Complex& operator[](Index which) { return values[4 * which.x + which.y + 2 * which.z]; }
};

/// This rank's coefficients after the last stage. An orbit is named by its least index along each axis.
struct Coefficients {
    Complex* first;   ///< that of the rank's least indices
    Index lo;         ///< those indices
    int to_partners;  ///< what makes a row of the second box, by its own index, follow those of the first
    int stride_y;
    int stride_z;
    TransformAxis x, y, z;
    const Complex* turns[3];  ///< exp(-i pi k / 2L), along each axis

    /// The index of one of an orbit's values.
    ASHLAR_INLINE Index index_of(Index orbit, Index which) const {
        return {which.x == 0 ? orbit.x : x.partner_of(orbit.x), which.y == 0 ? orbit.y : y.partner_of(orbit.y),
                which.z == 0 ? orbit.z : z.partner_of(orbit.z)};
    }

    ASHLAR_INLINE Complex& at(Index orbit, Index which) const {
        const int j = which.y == 0 || orbit.y == 0 ? orbit.y : y.length - orbit.y;
        const int k = which.z == 0 || orbit.z == 0 ? orbit.z : z.length - orbit.z;
        return first[(orbit.x - lo.x) + (j - lo.y + (2 * j > y.length ? to_partners : 0)) * stride_y + k * stride_z];
    }

    /// Without `AlongX`, which needs x to have no walls, the partners along it are left out.
    template <bool AlongX>
    ASHLAR_INLINE Orbit load(Index orbit) const {
        Orbit v{};
        for_each_in_orbit<false>([&](Index which) { v[which] = at(orbit, which); });
        if (y.has_walls()) along<1>(v, orbit, separate);
        if (z.has_walls()) along<2>(v, orbit, separate);
        if constexpr (AlongX) {
            for_each_in_orbit<false>([&](Index which) { v[which.with(0, 1)] = opposite(v, which); });
            if (x.has_walls()) along<0>(v, orbit, separate);
        }
        return v;
    }

    /// With `AlongX` it stores the real part of what the modes add up to.
    template <bool AlongX>
    ASHLAR_INLINE void store(Index orbit, Orbit v) const {
        if constexpr (AlongX) {
            if (x.has_walls()) along<0>(v, orbit, join);
            for_each_in_orbit<false>([&](Index which) { v[which] = 0.5 * (v[which] + opposite(v, which.with(0, 1))); });
        }
        if (z.has_walls()) along<2>(v, orbit, join);
        if (y.has_walls()) along<1>(v, orbit, join);
        for_each_in_orbit<false>([&](Index which) { at(orbit, which) = v[which]; });
    }

    /// For real values, a mode is the conjugate of the one whose waves all run the other way. This leaves x as it is.
    ASHLAR_INLINE Complex opposite(Orbit& v, Index which) const {
        // Values are chosen, and not their places, so that an orbit can stay in registers.
        const auto either = [](bool takes_a, Complex a, Complex b) {
            return Complex{choose(takes_a, a.re, b.re), choose(takes_a, a.im, b.im)};
        };
        const auto along_y = [&](Index from) { return either(y.has_walls(), v[from], v[from.with(1, 1 - from.y)]); };
        return either(z.has_walls(), along_y(which), along_y(which.with(2, 1 - which.z))).conjugate();
    }

private:
    static constexpr bool separate = true;
    static constexpr bool join = false;

    template <int Axis>
    ASHLAR_INLINE void along(Orbit& v, Index orbit, bool separates) const {
        const Complex turn = turns[Axis][orbit[Axis]];
        // The partner of 0 is no mode.
        const double weight = orbit[Axis] == 0 ? 0 : 1;
        for_each_in_orbit<Axis == 0>([&](Index which) {
            if (which[Axis] == 1) return;
            Complex& low = v[which];
            Complex& high = v[which.with(Axis, 1)];
            const Complex a = separates ? turn * low : low;
            const Complex b = separates ? turn.conjugate() * high : weight * high.times_i();
            low = separates ? 0.5 * (a + b) : turn.conjugate() * (a - b);
            high = separates ? 0.5 * weight * (a - b).times_i() : turn * (a + b);
        });
    }
};

}  // namespace ashlar::detail::inline fft
