#pragma once

#include "ashlar/multigrid/cycle/cycle_steps.hpp"

namespace ashlar::detail::inline multigrid {

/// A grid that is one small box, as a kernel sees it. The coarsest has no slopes.
struct SmallGrid {
    Coarsening coarsening;
    Smoothing smoothing;
    PackedStencil stencil;
    View<float> f;
    View<float> u;
    View<float> spare;
    View<float> scratch;
    View<const int> slopes;
};

/// The whole of a cycle from the first of `grids`, whose `f` has its ghosts, in one launch of one tile for each
/// component. The list has the grids of one component after those of another. With none, as on all ranks but one, it
/// does nothing.
void cycle_small_grids(const WorkList& one_tile, const DeviceArray<SmallGrid>& grids, int components, float steepness,
                       int return_colour);

}  // namespace ashlar::detail::inline multigrid
