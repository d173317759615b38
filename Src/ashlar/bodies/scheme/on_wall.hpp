#pragma once

#include "ashlar/mesh/bins.hpp"
#include "ashlar/mesh/kernel/wall_of_cell.hpp"
#include "ashlar/mesh/view.hpp"

namespace ashlar::detail::inline bodies {

/// The terms of a `wall_integral`.
template <class Kernel>
struct OnWall {
    Kernel kernel;
    CutCells cuts;
    CutPlaces places;

    template <class... Found>
    ASHLAR_INLINE void operator()(int i, int j, int k, Bins bins, View<const int> is_open, Found... views) const {
        if (is_open(i, j, k) == 0 || !cuts.is_cut({i, j, k})) return;
        const CutCell& cut = cuts[{i, j, k}];
        BodyWall wall = places.wall({i, j, k}, cut, cut.wall);
        wall.normal = (1 / greater(cut.wall_area, 1e-200)) * cut.wall;
        bins.add(cut.body, cut.wall_area * kernel(wall, views...));
    }
};

}  // namespace ashlar::detail::inline bodies
