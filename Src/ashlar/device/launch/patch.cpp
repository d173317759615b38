#include "ashlar/device/launch/patch.hpp"

#include <algorithm>

#include "ashlar/base/numerics/box_lists.hpp"

namespace ashlar::detail::inline device {

// Whole rows, so that they vectorise and stream; few enough of them that a stencil's planes stay in cache.
void cut_for_cpu(const WorkBox& work, int target_points, std::vector<Patch>& patches) {
    if (work.box.size() <= target_points) return patches.push_back({work.box, work.item, 0, 0, 0});
    constexpr int plane_points = 16384;
    const int x = std::min(work.box.extent().x, target_points);
    const int y = std::clamp(std::min(plane_points, target_points) / x, 1, work.box.extent().y);
    cut_into_tiles(work, {x, y, std::max(1, target_points / (x * y))}, patches);
}

void cut_into_tiles(const WorkBox& work, Index extent, std::vector<Patch>& patches) {
    for_each_piece(work.box, extent, [&](const Box& piece) { patches.push_back({piece, work.item, 0, 0, 0}); });
}

}  // namespace ashlar::detail::inline device
