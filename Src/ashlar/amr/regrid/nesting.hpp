#pragma once

#include "ashlar/geometry/region.hpp"
#include "ashlar/geometry/tiling.hpp"
#include "ashlar/mesh/layout.hpp"

namespace ashlar::detail::inline amr {

/// Proper nesting as arithmetic on tiles: every level lies `margin` coarse cells inside the level below, measured
/// through periodic sides and across the axis, and not at walls. Both operations distribute over unions, so each rank
/// applies them to whatever tiles it holds, with no communication.
class Nesting {
public:
    /// `tilings` has an entry for each level. The margins suffice to interpolate `ghosts` layers around each.
    Nesting(std::vector<Tiling> tilings, Index ghosts) : tilings_(std::move(tilings)), ghosts_(ghosts) {}

    [[nodiscard]] const Tiling& tiling(int level) const { return tilings_[level]; }
    /// Between `level` and the one below.
    [[nodiscard]] Index ratio(int level) const;
    /// Around `level`, in cells of the one below.
    [[nodiscard]] Index margin(int level) const;

    /// The tiles that the level below must have, to hold `tiles` of `level`.
    [[nodiscard]] Region support(int level, const Region& tiles) const;

    /// Those of `tiles` of `level` for which there is no room, if the lower level `frozen_level` stays as `frozen`.
    [[nodiscard]] Region unsupported(int level, const Region& tiles, int frozen_level, const Layout& frozen) const;

private:
    [[nodiscard]] Box cells_below(int level, const Box& tiles) const;

    std::vector<Tiling> tilings_;
    Index ghosts_;
};

}  // namespace ashlar::detail::inline amr
