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

    /// For each grid, or for none: the cycles that branch off there.
    ///
    /// Where some axes are far stronger than one that is about to be coarsened, a sweep leaves errors that are smooth
    /// along the strong ones and rough along the weak one, and the next grid cannot hold those. Relaxing whole lines or
    /// planes would remove them. A branch does the same with the cycle's own steps, by coarsening only the strong axes.
    std::vector<std::vector<CycleShape>> branches{};

    /// The grids on which the cycle is run again from its own result, which makes a W of the V.
    std::vector<int> revisited{};

    [[nodiscard]] bool visits_twice(int grid) const;

    /// For points whose bounding box has that `extent`. `ratio` is that to a level below, which has been corrected
    /// first.
    static CycleShape of(Index extent, const StencilSizes& sizes, std::optional<Index> ratio);

    /// Gives it the branches that points of these weaknesses need, if some are weaker than it expects by `least` steps.
    void add_branches(Index extent, const std::vector<Index>& weaknesses, int least);
    /// How many of its first grids are visited step by step, because a branch leaves them or a later one.
    [[nodiscard]] int branched_grids() const;
};

}  // namespace ashlar::detail::inline multigrid
