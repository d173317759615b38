#pragma once

#include "ashlar/base/support/no_unroll.hpp"
#include "ashlar/mesh/metric.hpp"
#include "ashlar/mesh/view.hpp"

namespace ashlar::detail::inline multigrid {

/// The gradient of a velocity on any mesh, with the terms that come from the turning of its directions. Beside the
/// axis, the origin and the poles it is one-sided, so it needs nothing from beyond them.
struct VelocityGradient {
    const Metric& metric;
    const View<const double>& u;
    const Box& readable;

    /// The cells that lie beyond no singular side.
    static Box readable_cells(const Geometry& geometry) {
        const auto layers = [&](bool is_high) {
            return Index(geometry.is_singular(0, is_high) ? 0 : 2, geometry.is_singular(1, is_high) ? 0 : 2, 2);
        };
        return {geometry.domain().lo - layers(false), geometry.domain().hi + layers(true)};
    }

    ASHLAR_INLINE double velocity(int component, Index cell) const {
        return component < u.components ? u(cell, component) : 0;
    }

    /// The change of one component along a unit of length in the direction `along`, in the cell `at`.
    ASHLAR_INLINE double at_cell(int component, int along, Index at) const { return at_face(-1, component, along, at); }

    /// The same at a face across `axis`.
    ASHLAR_SELDOM double at_face(int axis, int component, int along, Index face) const {
        const bool is_active = along < u.components;
        const bool is_across = along == axis && is_active;
        const int cells = is_across || axis < 0 ? 1 : 2;
        double sum = 0;
        ASHLAR_NO_UNROLL
        for (int n = 0; n < cells; ++n) {
            const Index cell = face - n * Index::unit(axis);
            const int own = cell[along];
            const int below = !is_active ? own : is_across ? own - 1 : greater(own - 1, readable.lo[along]);
            const int above = !is_active || is_across ? own : lesser(own + 1, readable.hi[along]);
            sum += between(component, along, cell.with(along, below), cell.with(along, above));
        }
        return cells == 1 ? sum : sum / 2;
    }

private:
    // Along an angle, the slope is shortened as the mean of the turning is: by x cot x, for half the angle. A velocity
    // that is the same everywhere then has no gradient, where any error would be divided by a small radius.
    ASHLAR_INLINE double between(int component, int along, Index low, Index high) const {
        const double span = metric.coordinate(along, high[along]) - metric.coordinate(along, low[along]);
        const double rise = velocity(component, high) - velocity(component, low);
        const double slope = rise * metric.per_length(along, low) / (span != 0 ? span : 1);
        if (!is_angle(metric.coordinates(), along)) return slope;
        const double s = square(span);
        return slope * greater(0.0, 1 - s * (1.0 / 12 + s * (1.0 / 720 + s * (1.0 / 30240)))) +
               (turning(component, along, low) + turning(component, along, high)) / 2;
    }

    ASHLAR_INLINE double turning(int component, int along, Index cell) const {
        if (!is_angle(metric.coordinates(), along)) return 0;
        // How fast lines along that angle lengthen with r, and with theta.
        const double outwards = metric.along(0)(MetricAxis::per_z, cell.x);
        const double southwards = along == 2 && metric.is_spherical()
                                      ? metric.along(1)(MetricAxis::cosine, cell.y) * metric.per_length(2, cell)
                                      : 0;
        if (component == along) return outwards * velocity(0, cell) + southwards * velocity(1, cell);
        return -(component == 0 ? outwards : component == 1 ? southwards : 0) * velocity(along, cell);
    }
};

}  // namespace ashlar::detail::inline multigrid
