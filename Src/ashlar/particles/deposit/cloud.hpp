#pragma once

// Where a particle lies among the cells, and the weights with which it is spread over them.

#include "ashlar/base/math.hpp"
#include "ashlar/base/numerics/magnitude.hpp"
#include "ashlar/base/support/no_unroll.hpp"
#include "ashlar/geometry/geometry.hpp"
#include "ashlar/particles/shape.hpp"

namespace ashlar::detail::inline particles {

/// A coordinate in cells from the low side of the domain. Doubles throughout, which a CPU's vectors need not repack.
struct Location {
    double cells;
    double whole;  ///< the whole number at or below `cells - back`

    /// For `x` within 2^30 cells of the domain, and a `back` of 0 or 0.5.
    /// The result is the same in a loop that is to vectorise, but the code is longer.
    template <bool InVectors>
    ASHLAR_INLINE static Location of(const Geometry& geometry, int axis, double x, double back = 0) {
        const double cells = (x - geometry.lo()[axis]) * geometry.inverse_spacing()[axis];
        // The product can round up to the end of the domain.
        const double last = geometry.domain().extent()[axis] - 1;
        if constexpr (InVectors && ASHLAR_GCC_CPU) {
            const double truncated = int(cells - back);  // GCC does not vectorise floor
            const double whole = truncated - choose(cells - back < truncated, 1.0, 0.0);
            return {cells, whole - choose(bool(int{x < geometry.hi()[axis]} & int{whole > last}), 1.0, 0.0)};
        }
        const double whole = std::floor(cells - back);
        if constexpr (!InVectors && !gpu_build)
            if (__builtin_expect(whole <= last, 1)) return {cells, whole};
        return {cells, whole - (bool(int{x < geometry.hi()[axis]} & int{whole > last}) ? 1.0 : 0.0)};
    }
};

/// The layers of points by which a cloud may reach past those of its particle's cell, along each axis.
inline Index cloud_reach(Index widths, Centring centring) { return floor_divide(widths - centring.nodal, 2); }

/// The index of the cell that holds `x`.
ASHLAR_INLINE int locate(const Geometry& geometry, int axis, double x) {
    return geometry.domain().lo[axis] + int(Location::of<true>(geometry, axis, x).whole);
}

/// Whether `locate` can take it. A NaN is not near.
ASHLAR_INLINE bool is_near(const Geometry& geometry, Point position) {
    const Point offset = position - geometry.lo();
    const Point inverse = geometry.inverse_spacing();
    // Compared as integers, so that a NaN sets off no trap.
    return greater(greater(magnitude_bits(offset.x * inverse.x), magnitude_bits(offset.y * inverse.y)),
                   magnitude_bits(offset.z * inverse.z)) < magnitude_bits(0x1.8p29);
}

inline constexpr int widest_shape = int(Shape::quartic);

/// Where a particle's cloud lies along one axis. Nothing here has a branch that depends on the particle.
struct Footing {
    int first;      ///< point
    double offset;  ///< in cells: from the point below the particle if the width is even, or else from the nearest

    template <bool InVectors = false>
    ASHLAR_INLINE static Footing at(const Geometry& geometry, int axis, double x, int width, Centring centring) {
        const int active = geometry.active()[axis];
        const int nodal = centring.nodal[axis];
        const bool is_even = width % 2 == 0;
        const double back = 0.5 * (is_even ? active - nodal : nodal);
        const auto [cells, whole] = Location::of<InVectors>(geometry, axis, x, back);
        const int first = geometry.domain().lo[axis] + int(whole) - (width - 1) / 2 * active;
        if (is_even) return {first, cells - (whole + back)};
        return {first + nodal, cells - (whole + (back + 0.5))};
    }
};

/// One number for each of up to `Most` points along an axis.
template <int Most>
struct Weights {
    double of[Most];

    /// A GPU selects, because an array indexed by a variable would go to its memory. It loads both sides
    /// first, or clang 22 would select an address instead.
    ASHLAR_INLINE double operator[](int point) const {
        if (!ASHLAR_DEVICE_PASS) return of[point];
        double found = of[0];
        ASHLAR_UNROLL
        for (int n = 1; n < Most; ++n) found = choose(point == n, of[n], found);
        return found;
    }

    /// The B-spline's. Those past its width are zero.
    ASHLAR_INLINE static Weights at(double offset, int width) {
        const double t = offset;
        const double s = 1 - offset;
        if constexpr (Most >= 5)
            if (width == 5) {
                const auto outer = [](double d) { return square(square(0.5 + d)) * (1.0 / 24); };
                const auto inner = [](double d) { return (4.75 + d * (11 + 4 * d * (1.5 - d - d * d))) * (1.0 / 24); };
                return {{outer(-t), inner(-t), 115.0 / 192 + t * t * (t * t - 2.5) / 4, inner(t), outer(t)}};
            }
        if constexpr (Most >= 4)
            if (width == 4)
                return {{s * s * s * (1.0 / 6), 2.0 / 3 - t * t * (1 - t / 2), 2.0 / 3 - s * s * (1 - s / 2),
                         t * t * t * (1.0 / 6)}};
        if constexpr (Most >= 3)
            if (width == 3) return {{square(0.5 - t) / 2, 0.75 - square(t), square(0.5 + t) / 2}};
        if (width == 2) return {{s, t}};
        return {{1}};
    }
};

/// The points of a particle's cloud, and its offsets from them.
struct Footprint {
    Box points;
    Point offsets;

    template <bool InVectors = false>
    ASHLAR_INLINE static Footprint at(const Geometry& geometry, Point position, Index widths, Centring centring) {
        const Footing x = Footing::at<InVectors>(geometry, 0, position.x, widths.x, centring);
        const Footing y = Footing::at<InVectors>(geometry, 1, position.y, widths.y, centring);
        const Footing z = Footing::at<InVectors>(geometry, 2, position.z, widths.z, centring);
        return {Box::of_extent((widths - 1) * geometry.active() + 1).shifted({x.first, y.first, z.first}),
                {x.offset, y.offset, z.offset}};
    }
};

/// Calls `visit(n)` for `n` from 0 to below `count`, which is at most `Most`. Unrolled, it indexes no array by a
/// variable; otherwise its code stays short.
template <int Most, bool IsUnrolled, class Visit>
ASHLAR_INLINE void for_up_to(int count, const Visit& visit) {
    if constexpr (IsUnrolled) {
        ASHLAR_UNROLL
        for (int n = 0; n < Most; ++n)
            if (n < count) visit(n);
    } else {
        ASHLAR_NO_UNROLL
        for (int n = 0; n < count; ++n) visit(n);
    }
}

/// A particle's weights along all axes. The usual shape is worth code of its own, so with a `Most` of 2 it is linear,
/// unless `is_linear` says that it may be narrower.
template <int Most>
struct Cloud {
    Index extent;
    Weights<Most> x;
    Weights<Most> y;
    Weights<Most> z;

    ASHLAR_INLINE Cloud(Point offsets, Index widths, Index active, bool is_linear = Most == 2)
        : extent((widths - 1) * active + 1),
          x(Weights<Most>::at(offsets.x, is_linear ? 2 : extent.x)),
          y(Weights<Most>::at(offsets.y, is_linear ? 2 : extent.y)),
          z(Weights<Most>::at(offsets.z, is_linear ? 2 : extent.z)) {}

    /// Calls `visit(offset from the first point, amount times its weight)`. A long `visit` should not have its rows
    /// unrolled.
    template <bool UnrollsRows = true, class Visit>
    ASHLAR_FLATTEN ASHLAR_INLINE void spread(double amount, const Visit& visit) const {
        constexpr bool unrolls_all = UnrollsRows && Most == 2;
        for_up_to<Most, unrolls_all>(extent.z, [&](int k) {
            for_up_to<Most, unrolls_all>(extent.y, [&](int j) {
                const double row = amount * z[k] * y[j];
                for_up_to<Most, UnrollsRows>(extent.x, [&](int i) { visit(Index(i, j, k), row * x[i]); });
            });
        });
    }
};

}  // namespace ashlar::detail::inline particles
