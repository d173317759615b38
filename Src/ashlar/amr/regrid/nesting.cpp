#include "ashlar/amr/regrid/nesting.hpp"

#include "ashlar/geometry/ratio.hpp"
#include "ashlar/mesh/exchange/transfers.hpp"

namespace ashlar::detail::inline amr {

Index Nesting::ratio(int level) const { return ratio_between(tiling(level - 1).geometry(), tiling(level).geometry()); }

// The parents of the ghosts, and one more cell for their slopes.
Index Nesting::margin(int level) const {
    return (ceil_divide(ghosts_, ratio(level)) + 1) * tiling(level).geometry().active();
}

Box Nesting::cells_below(int level, const Box& tiles) const {
    return tiling(level).cells_of(tiles).coarsened(ratio(level)).grown(margin(level));
}

Region Nesting::support(int level, const Region& tiles) const {
    std::vector<Box> below;
    for (const Box& box : tiles.boxes()) tiling(level - 1).append_tiles_over(cells_below(level, box), below);
    return Region(below);
}

Region Nesting::unsupported(int level, const Region& tiles, int frozen_level, const Layout& frozen) const {
    // Down to the frozen level, to find the cells that it lacks...
    Region needed = tiles;
    for (int at = level; at > frozen_level + 1; --at) needed = support(at, needed);
    Sources sources;
    for (const Box& box : needed.boxes())
        sources.find(frozen, Centring::cell(), {cells_below(frozen_level + 1, box), 0});
    std::vector<Box> holes;
    holes.reserve(sources.uncovered.size());
    for (const WorkBox& hole : sources.uncovered) holes.push_back(hole.box);

    // ...and back up, following the shadow that those holes cast on each level.
    Region shadow;
    for (int at = frozen_level + 1; at <= level; ++at) {
        std::vector<Box> shaded;
        for (const Box& hole : holes) tiling(at).append_tiles_over(hole.grown(margin(at)).refined(ratio(at)), shaded);
        shadow = Region(shaded);
        holes = shadow.boxes();
        for (Box& hole : holes) hole = tiling(at).cells_of(hole);
    }
    return tiles & shadow;
}

}  // namespace ashlar::detail::inline amr
