#pragma once

#include <cmath>

#include "ashlar/geometry/geometry.hpp"
#include "ashlar/mesh/layout/metric_axis.hpp"

namespace ashlar {

/// The positions, volumes, areas and distances of a level's cells, on any mesh. Kernels capture it. It comes from
/// `Layout::metric`, is good while that layout lives, and reaches as far as any field's ghosts.
///
/// A face has the index of the cell above it. Vectors have their components along the local directions of the axes.
/// Along an inactive axis a cell has the length 1, or goes all the way round, and inverse lengths are zero.
class Metric {
public:
    static constexpr bool is_uniform = false;  ///< for kernels that take either this or a `UniformMetric`
    static constexpr int most_ghosts = 64;     ///< of a field on a curved or graded mesh

    ASHLAR_INLINE Coordinates coordinates() const { return coordinates_; }

    /// As `Geometry::coordinate`. A centre is halfway between the cell's sides.
    ASHLAR_INLINE double coordinate(int axis, int index, Centring centring = {}) const {
        return along(axis)(centring.nodal[axis] != 0 ? Axis::node : Axis::centre, index);
    }
    /// The same for all axes.
    ASHLAR_INLINE Point position(int i, int j, int k, Centring centring = {}) const {
        return {coordinate(0, i, centring), coordinate(1, j, centring), coordinate(2, k, centring)};
    }
    /// The x, y and z of a cell's centre. The axis of symmetry is z.
    ASHLAR_INLINE Point cartesian_position(int i, int j, int k) const {
        const Point at = position(i, j, k);
        if (coordinates_ == Coordinates::cartesian) return at;
        const double out = is_spherical() ? at.x * y_(Axis::sine, j) : at.x;
        return {out * z_(Axis::cosine, k), out * z_(Axis::sine, k), is_spherical() ? at.x * y_(Axis::cosine, j) : at.y};
    }
    /// The cell that holds a position in or near the domain.
    ASHLAR_INLINE Index cell_of(Point position) const {
        return {index_of(0, position.x), index_of(1, position.y), index_of(2, position.z)};
    }

    ASHLAR_INLINE double volume(Index cell) const {
        return x_(Axis::volume, cell.x) * y_(Axis::volume, cell.y) * z_(Axis::volume, cell.z);
    }
    /// Of a face across `axis`.
    ASHLAR_INLINE double area(int axis, Index face) const {
        const auto factor = [&](int other) {
            return along(other)(other == axis ? Axis::face : Axis::volume, face[other]);
        };
        return factor(0) * factor(1) * factor(2) * share(axis, face);
    }
    /// Of an edge parallel to `axis`.
    ASHLAR_INLINE double length(int axis, Index edge) const {
        return along(axis)(Axis::width, edge[axis]) * scale_factor(axis, edge, Centring::node());
    }
    /// One over the lengths of a cell through its centre. It takes the place of `inverse_spacing` in a time step.
    ASHLAR_INLINE Point inverse_widths(Index cell) const {
        return {x_(Axis::inverse_width, cell.x), y_(Axis::inverse_width, cell.y) * per_length(1, cell),
                z_(Axis::inverse_width, cell.z) * per_length(2, cell)};
    }
    /// One over the distance between the centres on the two sides of a face. A gradient uses it in place of
    /// `inverse_spacing`.
    ASHLAR_INLINE double inverse_distance(int axis, Index face) const {
        return along(axis)(Axis::inverse_distance, face[axis]) * per_length(axis, face);
    }
    /// The length of one unit of the coordinate along `axis`, at a point. For phi it is the distance from the axis,
    /// which turns a momentum into an angular momentum.
    ASHLAR_INLINE double scale_factor(int axis, Index point, Centring centring = {}) const {
        if (!is_angle(coordinates_, axis)) return 1;
        const double radius = std::abs(coordinate(0, point.x, centring));
        if (axis == 1 || !is_spherical()) return radius;
        return radius * std::abs(y_(centring.nodal.y != 0 ? Axis::face : Axis::sine, point.y));
    }

    /// One axis's term of a divergence: what leaves a cell by its two faces, over its volume. `low` and `high` are the
    /// fluxes there, per unit area.
    ASHLAR_INLINE double flux_difference(int axis, Index cell, double low, double high) const {
        const Axis own = along(axis);
        const int n = cell[axis];
        return (own(Axis::face, n + 1) * high - own(Axis::face, n) * low) *
               (own(Axis::inverse_volume, n) * share(axis, cell));
    }

    /// What to add to the rate of a momentum whose flux is `density * velocity * velocity + pressure`, because the
    /// directions turn from place to place. With it a uniform pressure stays at rest, to round-off.
    ASHLAR_INLINE Point geometric_source(Index cell, double density, Point velocity, double pressure) const {
        const Point v = velocity;
        return geometric_source(cell, {0, density * v.y * v.y + pressure, density * v.z * v.z + pressure},
                                {density * v.y * v.z, density * v.x * v.z, density * v.x * v.y});
    }
    /// The same for any symmetric flux, given by its entries xx, yy and zz, and yz, xz and xy.
    ASHLAR_INLINE Point geometric_source(Index cell, Point diagonal, Point others) const {
        const double outwards = flux_difference(0, cell, 1, 1);
        const double from_y = is_spherical() ? outwards / 2 : 0;
        const double from_z = outwards - from_y;
        const double southwards = flux_difference(1, cell, 1, 1);
        return {from_y * diagonal.y + from_z * diagonal.z, southwards * diagonal.z - from_y * others.z,
                -from_z * others.y - southwards * others.x};
    }

    /// @cond LIBRARY
    using Axis = detail::MetricAxis;

    /// It has no tables, and so stands for a uniform mesh in the library's own kernels.
    Metric() = default;
    Metric(Coordinates coordinates, Axis x, Axis y, Axis z) : x_(x), y_(y), z_(z), coordinates_(coordinates) {}
    ASHLAR_INLINE explicit operator bool() const { return x_.values != nullptr; }

    ASHLAR_INLINE Axis along(int axis) const {
        const auto pick = [axis](auto x, auto y, auto z) { return axis == 0 ? x : axis == 1 ? y : z; };
        return {pick(x_.values, y_.values, z_.values), pick(x_.first, y_.first, z_.first),
                pick(x_.length, y_.length, z_.length)};
    }
    ASHLAR_INLINE bool is_spherical() const { return coordinates_ == Coordinates::spherical; }
    ASHLAR_INLINE double per_length(int axis, Index cell) const {
        return axis == 0 ? 1 : axis == 1 ? x_(Axis::per_y, cell.x) : x_(Axis::per_z, cell.x) * y_(Axis::per_z, cell.y);
    }
    ASHLAR_INLINE int index_of(int axis, double x) const {
        const Axis own = along(axis);
        if (own(Axis::inverse_width, own.first) == 0) return 0;
        int below = own.first;
        for (int above = own.first + own.length - 1; above - below > 1;) {
            const int middle = below + (above - below) / 2;
            (own(Axis::node, middle) <= x ? below : above) = middle;
        }
        return below;
    }
    /// @endcond

private:
    ASHLAR_INLINE double share(int axis, Index cell) const {
        return axis == 0   ? 1
               : axis == 1 ? x_(Axis::share_of_y, cell.x)
                           : x_(Axis::share_of_z, cell.x) * y_(Axis::share_of_z, cell.y);
    }

    Axis x_;
    Axis y_;
    Axis z_;
    Coordinates coordinates_ = Coordinates::cartesian;
};

/// The same answers for a uniform mesh, from constants, but for `cell_of`. It comes from `with_metric`.
struct UniformMetric {
    static constexpr bool is_uniform = true;  ///< unlike a `Metric`
    Geometry geometry;

    ASHLAR_INLINE double coordinate(int axis, int index, Centring centring = {}) const {
        return geometry.coordinate(axis, index, centring);
    }
    ASHLAR_INLINE Point position(int i, int j, int k, Centring centring = {}) const {
        return geometry.position(i, j, k, centring);
    }
    ASHLAR_INLINE Point cartesian_position(int i, int j, int k) const { return position(i, j, k); }
    ASHLAR_INLINE double volume(Index /*cell*/) const { return geometry.cell_volume(); }
    ASHLAR_INLINE double area(int axis, Index /*face*/) const {
        return geometry.spacing()[(axis + 1) % 3] * geometry.spacing()[(axis + 2) % 3];
    }
    ASHLAR_INLINE double length(int axis, Index /*edge*/) const { return geometry.spacing()[axis]; }
    ASHLAR_INLINE Point inverse_widths(Index /*cell*/) const { return geometry.inverse_spacing(); }
    ASHLAR_INLINE double inverse_distance(int axis, Index /*face*/) const { return geometry.inverse_spacing()[axis]; }
    ASHLAR_INLINE double flux_difference(int axis, Index /*cell*/, double low, double high) const {
        return (high - low) * geometry.inverse_spacing()[axis];
    }
    ASHLAR_INLINE Coordinates coordinates() const { return Coordinates::cartesian; }
    ASHLAR_INLINE double scale_factor(int /*axis*/, Index /*point*/, Centring /*centring*/ = {}) const { return 1; }
    ASHLAR_INLINE Point geometric_source(Index /*cell*/, double /*density*/, Point /*velocity*/,
                                         double /*pressure*/) const {
        return {};
    }
    ASHLAR_INLINE Point geometric_source(Index /*cell*/, Point /*diagonal*/, Point /*others*/) const { return {}; }
};

}  // namespace ashlar
