#pragma once

// The finite-volume divergence, which schemes, solvers and projections all use.

#include "ashlar/base/numerics/symmetric_sum.hpp"
#include "ashlar/geometry/geometry.hpp"

namespace ashlar::detail::inline amr {

/// One axis's term of the divergence in a cell, where `flux(face)` is the flux through the low face of a cell.
ASHLAR_ANY_CALLER
template <class Flux>
ASHLAR_INLINE double flux_difference(const Flux& flux, Index cell, Index step, double inverse_spacing) {
    return (flux(cell + step) - flux(cell)) * inverse_spacing;
}

/// The sum over the axes, with the same rounding for any order of them. With the time step over the spacing in place
/// of `inverse_spacing`, it is what leaves the cell in that step.
ASHLAR_ANY_CALLER
template <class Flux>
ASHLAR_INLINE double flux_divergence(const Flux& x, const Flux& y, const Flux& z, Index cell, Point inverse_spacing) {
    return symmetric_sum(flux_difference(x, cell, Index::unit(0), inverse_spacing.x),
                         flux_difference(y, cell, Index::unit(1), inverse_spacing.y),
                         flux_difference(z, cell, Index::unit(2), inverse_spacing.z));
}

}  // namespace ashlar::detail::inline amr
