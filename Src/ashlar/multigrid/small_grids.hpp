#pragma once

#include "ashlar/multigrid/cycle_steps.hpp"

namespace ashlar::detail {

/// A grid that is one small box, as a kernel sees it. The coarsest has only its network, `f` and `u`.
struct SmallGrid {
    Coarsening coarsening;
    Smoothing smoothing;
    Network network;
    View<float> f;
    View<float> u;
    View<float> spare;
    View<float> scratch;
    View<const int> slopes;
};

/// The whole of a cycle from the first of `grids`, whose `f` has its ghosts, in one launch of one tile. With no grids,
/// as on all ranks but one, it does nothing.
void cycle_small_grids(const Sweep& one_tile, const DeviceArray<SmallGrid>& grids, float steepness, int return_colour);

}  // namespace ashlar::detail
