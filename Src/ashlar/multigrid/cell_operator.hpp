#pragma once

#include "ashlar/amr/flux_register.hpp"
#include "ashlar/multigrid/problem.hpp"

namespace ashlar::detail {

/// The kernels of one component's equation on one level of cells, for a `u` that has its ghosts. `component` counts
/// from the first of `part`, as do the components of `u` and of what is written.
struct CellOperator {
    const Problem& problem;
    Part part;
    int level;
    int component;
    const Field<double>& u;

    /// With `shift` taken from the right-hand side.
    void residual(Shift shift, Field<double>& r) const;
    /// Returns the `magnitude_bits` of this rank's largest residual.
    std::uint64_t residual(Shift shift, double scale, Field<float>& r) const;

    /// Records the fluxes through the faces between two levels, of which this is the fine or the coarse one.
    void record_fluxes(FluxRegister& fluxes, bool is_fine) const;
    void fluxes(int axis, Field<double>& faces) const;
};

}  // namespace ashlar::detail
