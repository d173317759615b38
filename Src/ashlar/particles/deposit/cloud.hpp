#pragma once

// Where a particle lies among the cells, and the weights with which it is spread over them.

#include "ashlar/base/math.hpp"
#include "ashlar/geometry/geometry.hpp"
#include "ashlar/particles/shape.hpp"

namespace ashlar::detail::inline particles {

/// A coordinate in cells from the low side of the domain. Doubles throughout, which a CPU's vectors need not repack.
struct Location {
    double cells;
    double whole;  ///< the whole number at or below `cells - back`

    /// For `x` within 2^30 cells of the domain, and a `back` of 0 or 0.5.
    ASHLAR_INLINE static Location of(const Geometry& geometry, int axis, double x, double back = 0) {
        const double cells = (x - geometry.lo()[axis]) * geometry.inverse_spacing()[axis];
#if ASHLAR_GCC_CPU
        const double truncated = int(cells - back);  // GCC does not vectorise floor
        const double whole = truncated - choose(cells - back < truncated, 1.0, 0.0);
#else
        const double whole = std::floor(cells - back);
#endif
        // The product can round up to the end of the domain.
        const double last = geometry.domain().extent()[axis] - 1;
        return {cells, whole - choose(bool(int{x < geometry.hi()[axis]} & int{whole > last}), 1.0, 0.0)};
    }
};

/// The layers of points by which a cloud may reach past those of its particle's cell, along each axis.
inline Index cloud_reach(Shape shape, Centring centring) {
    return shape == Shape::quadratic ? 1 : shape == Shape::linear ? 1 - centring.nodal : 0;
}

/// The index of the cell that holds `x`.
ASHLAR_INLINE int locate(const Geometry& geometry, int axis, double x) {
    return geometry.domain().lo[axis] + int(Location::of(geometry, axis, x).whole);
}

/// Whether `locate` can take it. A NaN is not near.
ASHLAR_INLINE bool is_near(const Geometry& geometry, Point position) {
    const auto along = [&](int axis) {
        return std::isfinite(position[axis]) &&
               std::abs(position[axis] - geometry.lo()[axis]) < 0x1.8p29 * geometry.spacing()[axis];
    };
    return along(0) && along(1) && along(2);
}

/// Where a particle's cloud lies along one axis. Nothing here has a branch that depends on the particle.
struct Footing {
    int first;      ///< point
    double offset;  ///< in cells: for a linear shape from the first point, and for others from the nearest

    ASHLAR_INLINE static Footing at(const Geometry& geometry, int axis, double x, Shape shape, Centring centring) {
        const int active = geometry.active()[axis];
        const int nodal = centring.nodal[axis];
        const double back = 0.5 * (shape == Shape::linear ? active - nodal : nodal);
        const auto [cells, whole] = Location::of(geometry, axis, x, back);
        const int below = geometry.domain().lo[axis] + int(whole);
        if (shape == Shape::linear) return {below, cells - (whole + back)};
        return {below + nodal - (shape == Shape::quadratic ? active : 0), cells - (whole + (back + 0.5))};
    }
};

/// Of the points along one axis. Those past the shape's width are zero.
struct Weights {
    double of[3];

    /// Selects, because an array indexed by a variable would go to a GPU's memory.
    ASHLAR_INLINE double operator[](int point) const { return point == 0 ? of[0] : point == 1 ? of[1] : of[2]; }

    ASHLAR_INLINE static Weights at(double offset, Shape shape, int active) {
        if (shape == Shape::linear) return {{1 - offset, offset, 0}};
        if (shape == Shape::nearest || active == 0) return {{1, 0, 0}};
        return {{square(0.5 - offset) / 2, 0.75 - square(offset), square(0.5 + offset) / 2}};
    }
};

/// The points of a particle's cloud, and its offsets from them.
struct Footprint {
    Box points;
    Point offsets;

    ASHLAR_INLINE static Footprint at(const Geometry& geometry, Point position, Shape shape, Centring centring) {
        const Footing x = Footing::at(geometry, 0, position.x, shape, centring);
        const Footing y = Footing::at(geometry, 1, position.y, shape, centring);
        const Footing z = Footing::at(geometry, 2, position.z, shape, centring);
        return {Box::of_extent((int(shape) - 1) * geometry.active() + 1).shifted({x.first, y.first, z.first}),
                {x.offset, y.offset, z.offset}};
    }
};

/// A particle's weights along all axes.
struct Cloud {
    Weights x;
    Weights y;
    Weights z;
    Index extent;

    ASHLAR_INLINE Cloud(Point offsets, Shape shape, Index active)
        : x(Weights::at(offsets.x, shape, 1)),
          y(Weights::at(offsets.y, shape, active.y)),
          z(Weights::at(offsets.z, shape, active.z)),
          extent((int(shape) - 1) * active + 1) {}

    /// Calls `visit(offset from the first point, amount times its weight)`. The loops are unrolled, because an array
    /// indexed by a variable would go to a GPU's memory.
    template <class Visit>
    ASHLAR_INLINE void spread(double amount, const Visit& visit) const {
        ASHLAR_UNROLL
        for (int k = 0; k < 3; ++k) {
            ASHLAR_UNROLL
            for (int j = 0; j < 3; ++j) {
                if (k >= extent.z || j >= extent.y) continue;
                const double row = amount * z.of[k] * y.of[j];
                ASHLAR_UNROLL
                for (int i = 0; i < 3; ++i)
                    if (i < extent.x) visit(Index(i, j, k), row * x.of[i]);
            }
        }
    }
};

}  // namespace ashlar::detail::inline particles
