#include "ashlar/geometry/tiling.hpp"

namespace ashlar {

void Tiling::append_tiles_over(const Box& cells, std::vector<Box>& tiles) const {
    geometry_.for_each_image(
        cells, [&](Index shift) { tiles.push_back(tiles_over(cells.shifted(shift) & geometry_.domain())); });
}

}  // namespace ashlar
