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
    int whole = int(std::floor(cells));
    // The product can round up to the end of the domain.
    if (x < geometry.hi()[axis]) whole = lesser(whole, geometry.domain().extent()[axis] - 1);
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

/// The weights of the points from `first` on, along one axis. Those past the shape's width are zero.
struct Weights {
    int first;
    double of[3];

    ASHLAR_INLINE static Weights at(const Geometry& geometry, int axis, double x, Shape shape, Centring centring) {
        if (axis >= geometry.dimensions()) return {0, {1, 0, 0}};
        const auto [cell, fraction] = locate(geometry, axis, x);
        const bool is_nodal = centring.nodal[axis] != 0;
        const int upper = fraction >= 0.5 ? 1 : 0;
        if (shape == Shape::linear) {
            const double past = is_nodal ? fraction : fraction + (0.5 - upper);
            return {is_nodal ? cell : cell + upper - 1, {1 - past, past, 0}};
        }
        const int nearest = is_nodal ? cell + upper : cell;
        if (shape == Shape::nearest) return {nearest, {1, 0, 0}};
        const double offset = fraction - (is_nodal ? upper : 0.5);
        return {nearest - 1, {square(0.5 - offset) / 2, 0.75 - square(offset), square(0.5 + offset) / 2}};
    }
};

/// A particle's weights along all axes.
struct Cloud {
    Weights x;
    Weights y;
    Weights z;
    Index extent;

    ASHLAR_INLINE Cloud(const Geometry& geometry, Point position, Shape shape, Centring centring)
        : x(Weights::at(geometry, 0, position.x, shape, centring)),
          y(Weights::at(geometry, 1, position.y, shape, centring)),
          z(Weights::at(geometry, 2, position.z, shape, centring)),
          extent((int(shape) - 1) * geometry.active() + 1) {}

    ASHLAR_INLINE Box points() const { return Box::of_extent(extent).shifted({x.first, y.first, z.first}); }

    /// Calls `visit(offset from the first point, amount times its weight)`. No array is indexed by a variable, which
    /// would send it to a GPU's memory.
    template <class Visit>
    ASHLAR_INLINE void spread(double amount, const Visit& visit) const {
        const auto along = [](const Weights& weights, int count, double whole, const auto& next) {
            next(0, whole * weights.of[0]);
            if (count > 1) next(1, whole * weights.of[1]);
            if (count > 2) next(2, whole * weights.of[2]);
        };
        along(z, extent.z, amount, [&](int k, double plane) {
            along(y, extent.y, plane, [&](int j, double row) {
                along(x, extent.x, row, [&](int i, double share) { visit(Index(i, j, k), share); });
            });
        });
    }
};

}  // namespace detail

/// The cell that holds a position in or near the domain.
ASHLAR_INLINE Index cell_of(const Geometry& geometry, Point position) {
    return {detail::locate(geometry, 0, position.x).cell, detail::locate(geometry, 1, position.y).cell,
            detail::locate(geometry, 2, position.z).cell};
}

}  // namespace ashlar
