#pragma once

#include "ashlar/mesh/layout/metric_tables.hpp"
#include "ashlar/particles/cell_of.hpp"

namespace ashlar::detail::inline particles {

/// Gives positions on any mesh the places that they would have on a uniform one with the same cells. So one set of
/// kernels finds their cells, bins and clouds.
struct Straightening {
    /// What the place within a cell keeps.
    enum class By : std::uint8_t { coordinate, volume };

    Geometry uniform;
    Metric metric;  ///< with no tables if the mesh is uniform already

    static Straightening of(const Layout& layout) { return {layout.geometry().flattened(), metric_if_any(layout)}; }

    ASHLAR_INLINE Point operator()(Point position, By by = By::coordinate) const {
        return metric ? on_uniform(position, by) : position;
    }
    ASHLAR_INLINE Index cell_of(Point position) const { return ashlar::cell_of(uniform, (*this)(position)); }

private:
    ASHLAR_SELDOM Point on_uniform(Point position, By by) const {
        const auto along = [&](int axis) {
            const double x = position[axis];
            if (axis >= uniform.dimensions() || !std::isfinite(x)) return x;
            const int cell = metric.index_of(axis, x);
            const double low = metric.coordinate(axis, cell, Centring::node());
            const double high = metric.coordinate(axis, cell + 1, Centring::node());
            double share = (x - low) / (high - low);
            if (share >= 0 && share <= 1) {
                if (by == By::volume && low >= 0) share = share_of_volume(axis, low, x, high, share);
                constexpr double inset = 0x1p-26;  // so that rounding cannot carry it into the next cell
                share = lesser(greater(share, inset), 1 - inset);
            }
            return uniform.lo()[axis] + (cell - uniform.domain().lo[axis] + share) * uniform.spacing()[axis];
        };
        return {along(0), along(1), along(2)};
    }

    ASHLAR_INLINE double share_of_volume(int axis, double low, double x, double high, double share) const {
        if (axis == 2 || metric.coordinates() == Coordinates::cartesian) return share;
        if (!metric.is_spherical()) return axis == 0 ? share * (low + x) / (low + high) : share;
        if (axis == 0) return share * (low * low + x * (low + x)) / (low * low + high * (low + high));
        return std::sin((x + low) / 2) * std::sin((x - low) / 2) /
               (std::sin((high + low) / 2) * std::sin((high - low) / 2));
    }
};

}  // namespace ashlar::detail::inline particles
