#pragma once

// The ever coarser grids under one level. A coarse point stands for a pair of points along each axis that is
// coarsened, counted from the low corner of the region; either of a pair may be absent, so any region coarsens, if
// need be to a single point. The grids depend on the region alone, and their boxes on nothing that affects a result.

#include "ashlar/mesh/exchange/copy_plan.hpp"
#include "ashlar/mesh/field.hpp"

namespace ashlar::detail::inline multigrid {

struct Coarsening {
    Box domain;      ///< of the finer grid; the coarser one starts at 0
    Index periodic;  ///< 1 where the domain wraps
    Index halved;    ///< 1 on the axes that are coarsened

    /// Of points in the domain.
    ASHLAR_INLINE Box parents(const Box& points) const { return points.shifted(-domain.lo).coarsened(halved + 1); }
    /// Some may lie past the high end of the domain.
    ASHLAR_INLINE Box children(const Box& parents) const { return parents.refined(halved + 1).shifted(domain.lo); }
};

/// Calls `use(n)` with the number of children along x as a constant, without which no loop over them vectorises.
ASHLAR_ANY_CALLER
template <class Use>
ASHLAR_INLINE void with_children_in_x(const Coarsening& coarsening, const Use& use) {
    if constexpr (gpu_build)
        use(coarsening.halved.x + 1);
    else if (coarsening.halved.x == 1)
        use(std::integral_constant<int, 2>());
    else
        use(std::integral_constant<int, 1>());
}

/// The tiles in which a grid is smoothed.
struct SweepTiles {
    WorkList list;
    Index extent;
};

/// One grid that is not the coarsest, and the way to the next.
///
/// Boxes need not consist of whole pairs. Each works out the parents of all its points, with the help of its ghosts,
/// in an array of its own; a copy takes them to the next grid's boxes, which may be on fewer ranks.
struct Grid {
    Coarsening coarsening;
    Storage parents;  ///< with a layer of ghosts
    WorkList parent_points;
    WorkList parent_tiles;
    Index parent_tile_extent;
    Layout coarser;
    /// From `parents` to the coarser grid and its ghosts, and back. Neither exists if the coarser grid's boxes are the
    /// parents themselves, so that a cycle can work on them in place.
    std::optional<CopyPlan> down;
    std::optional<CopyPlan> up;
};

/// The bounding box of a level's points, which wraps only where it spans a periodic axis.
const Coarsening& bounds_of(const Layout& layout, Centring centring);

struct Grids {
    std::vector<Grid> all;
    /// Of the level itself, and of the coarser grids that are not small. On small ones, which have so few points, one
    /// GPU block or CPU thread does the rest of a cycle.
    std::vector<SweepTiles> tiles;

    [[nodiscard]] int first_small() const { return int(tiles.size()); }

    /// With those axes coarsened from each grid to the next. The first `large` grids never count as small. Kept with
    /// the layout. Collective.
    static const Grids& under(const Layout& layout, Centring centring, const std::vector<Index>& halvings, int large);
};

}  // namespace ashlar::detail::inline multigrid
