#pragma once

#include <optional>
#include <vector>

#include "ashlar/multigrid/cycle/stencil.hpp"

namespace ashlar::detail::inline multigrid {

/// Which grids a cycle visits, and how it smooths on them. It depends on the region alone.
struct CycleShape {
    std::vector<Index> halvings;          ///< 1 on the axes that are coarsened, from each grid to the next
    std::vector<float> over_relaxations;  ///< on each grid, the coarsest included
    double jacobi_radius = 1;             ///< a bound on what a Jacobi step on the level leaves of any error

    /// For points whose bounding box has that `extent`. `ratio` is that to a level below, which has been corrected
    /// first.
    static CycleShape of(Index extent, const StencilSizes& sizes, std::optional<Index> ratio);
};

}  // namespace ashlar::detail::inline multigrid
