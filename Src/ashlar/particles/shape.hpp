#pragma once

#include "ashlar/base/math.hpp"
#include "ashlar/mesh/geometry.hpp"

namespace ashlar {

/// How a particle is spread over the points around it. Each is the number of points along an axis.
enum class Shape : std::uint8_t {
    nearest = 1,
    linear = 2,     ///< cloud in cell
    quadratic = 3,  ///< triangular cloud
};

namespace detail {

struct Location {
    int cell;
    double fraction;  ///< of the way through it, from 0 to 1
};

/// For `x` within 2^30 cells of the domain.
ASHLAR_INLINE Location locate(const Geometry& geometry, int axis, double x) {
    const double cells = (x - geometry.lo()[axis]) * geometry.inverse_spacing()[axis];
    int whole = int(cells);
    whole -= int{cells < whole};
    // The product can round up to the end of the domain.
    whole -= int{x < geometry.hi()[axis]} & int{whole >= geometry.domain().extent()[axis]};
    return {geometry.domain().lo[axis] + whole, cells - whole};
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
        const auto [cell, fraction] = locate(geometry, axis, x);
        const int active = geometry.active()[axis];
        const int nodal = centring.nodal[axis];
        const int upper = int{fraction >= 0.5};
        if (shape == Shape::linear)
            return {cell + (active - nodal) * (upper - 1), fraction + (active - nodal) * (0.5 - upper)};
        return {cell + nodal * upper - (shape == Shape::quadratic ? active : 0),
                fraction - (nodal * upper + (1 - nodal) * 0.5)};
    }
};

/// Of the points along one axis. Those past the shape's width are zero.
struct Weights {
    double of[3];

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

}  // namespace detail

/// The cell that holds a position in or near the domain.
ASHLAR_INLINE Index cell_of(const Geometry& geometry, Point position) {
    return {detail::locate(geometry, 0, position.x).cell, detail::locate(geometry, 1, position.y).cell,
            detail::locate(geometry, 2, position.z).cell};
}

}  // namespace ashlar
