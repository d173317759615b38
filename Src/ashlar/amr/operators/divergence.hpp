#pragma once

// The finite-volume divergence, which schemes, solvers and projections all use.

#include "ashlar/base/numerics/symmetric_sum.hpp"
#include "ashlar/mesh/layout/metric_tables.hpp"

namespace ashlar::detail::inline amr {

/// A duration over the widths of uniform cells.
struct UniformScale {
    Point factors;

    ASHLAR_INLINE double flux_difference(int axis, Index /*cell*/, double low, double high) const {
        return (high - low) * factors[axis];
    }
};

/// The same for any cells.
struct MetricScale {
    Metric metric;
    double duration;

    ASHLAR_INLINE double flux_difference(int axis, Index cell, double low, double high) const {
        return duration * metric.flux_difference(axis, cell, low, high);
    }
};

/// Whichever suits a level. A kernel chooses around its cheap last stage, so that a program's flux is compiled once.
struct FluxScale {
    UniformScale uniform;
    MetricScale general;

    /// With a duration of 1, it gives the divergence itself, and otherwise what leaves a cell in that time.
    static FluxScale of(const Layout& layout, double duration = 1) {
        return {{duration * layout.geometry().inverse_spacing()}, {metric_if_any(layout), duration}};
    }

    ASHLAR_ANY_CALLER
    template <class Use>
    ASHLAR_INLINE auto with(const Use& use) const {
        if (general.metric) return use(general);
        return use(uniform);
    }
};

/// One axis's term of the divergence in a cell, where `flux(face)` is the flux through the low face of a cell.
ASHLAR_ANY_CALLER
template <class Flux, class Scale>
ASHLAR_INLINE double flux_difference(const Flux& flux, Index cell, int axis, const Scale& scale) {
    return scale.flux_difference(axis, cell, flux(cell), flux(cell + Index::unit(axis)));
}

/// The sum over the axes, with the same rounding for any order of them.
ASHLAR_ANY_CALLER
template <class Flux, class Scale>
ASHLAR_INLINE double flux_divergence(const Flux& x, const Flux& y, const Flux& z, Index cell, const Scale& scale) {
    return symmetric_sum(flux_difference(x, cell, 0, scale), flux_difference(y, cell, 1, scale),
                         flux_difference(z, cell, 2, scale));
}

}  // namespace ashlar::detail::inline amr
