#include "ashlar/amr/regrid/nesting.hpp"

#include "ashlar/geometry/axes/crossing.hpp"
#include "ashlar/geometry/ratio.hpp"
#include "ashlar/mesh/exchange/transfers.hpp"

namespace ashlar::detail::inline amr {

namespace {

// They, and the cells on the far side of the axis that they reach into.
std::vector<Box> with_far_side(const Tiling& tiling, const Box& cells) {
    std::vector<Box> all{cells};
    for (const Crossing& crossing : crossings_of(tiling.geometry(), cells)) all.push_back(crossing.image());
    return all;
}

void append_tiles_near(const Tiling& tiling, const Box& cells, std::vector<Box>& tiles) {
    if (tiling.geometry().is_uniform()) return tiling.append_tiles_over(cells, tiles);
    for (const Box& part : with_far_side(tiling, cells)) tiling.append_tiles_over(part, tiles);
}

}  // namespace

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
    for (const Box& box : tiles.boxes()) append_tiles_near(tiling(level - 1), cells_below(level, box), below);
    return Region(below);
}

Region Nesting::unsupported(int level, const Region& tiles, int frozen_level, const Layout& frozen) const {
    // Down to the frozen level, to find the cells that it lacks...
    Region needed = tiles;
    for (int at = level; at > frozen_level + 1; --at) needed = support(at, needed);
    Sources sources;
    for (const Box& box : needed.boxes())
        for (const Box& part : with_far_side(tiling(frozen_level), cells_below(frozen_level + 1, box)))
            sources.find(frozen, Centring::cell(), {part, 0});
    std::vector<Box> holes;
    holes.reserve(sources.uncovered.size());
    for (const WorkBox& hole : sources.uncovered) holes.push_back(hole.box);

    // ...and back up, following the shadow that those holes cast on each level.
    Region shadow;
    for (int at = frozen_level + 1; at <= level; ++at) {
        std::vector<Box> shaded;
        for (const Box& hole : holes) append_tiles_near(tiling(at), hole.grown(margin(at)).refined(ratio(at)), shaded);
        shadow = Region(shaded);
        holes = shadow.boxes();
        for (Box& hole : holes) hole = tiling(at).cells_of(hole);
    }
    return tiles & shadow;
}

}  // namespace ashlar::detail::inline amr
