#include "ashlar/mesh/exchange/interiors.hpp"

#include <algorithm>

#include "ashlar/base/numerics/box_lists.hpp"

namespace ashlar::detail::inline mesh {
namespace {

// The largest part of `box` that lies on one side of `obstacle`.
Box clear_of(const Box& box, const Box& obstacle) {
    if (!overlap(box, obstacle)) return box;
    Box best = box.with(0, 1, 0);
    for (int axis = 0; axis < 3; ++axis)
        for (const Box& side :
             {box.with(axis, box.lo[axis], obstacle.lo[axis] - 1), box.with(axis, obstacle.hi[axis] + 1, box.hi[axis])})
            if (side.size() > best.size()) best = side;
    return best;
}

}  // namespace

Interiors::Interiors(const Layout& layout, const std::vector<WorkBox>& work, Index depth) {
    // Rows cut at whole cache lines stay aligned, and the shell's rows are long enough to vectorise.
    const Index margin = depth.with(0, round_up(depth.x, 8));
    const int rank = layout.runtime().ranks().rank();
    bool waits = false;
    for (const auto& [points, item] : work) {
        const Box reached = points.grown(depth);
        std::vector<Box> awaited{reached};
        subtract(awaited, layout.geometry().within_walls(reached));
        layout.for_each_overlap(reached, [&](int number, const Box& cells, Index /*shift*/) {
            if (layout.owners()[number] == rank) return;
            awaited.push_back(cells);
            waits = true;
        });
        // Faces first: cutting those away clears most edges and corners too.
        std::ranges::sort(awaited, std::greater(), &Box::size);

        Box interior = points;
        for (const Box& cells : awaited) interior = clear_of(interior, cells.grown(margin));
        std::vector<Box> shell{points};
        if (!interior.empty()) {
            early.push_back({interior, item});
            subtract(shell, interior);
        }
        for (const Box& piece : shell) late.push_back({piece, item});
    }
    if (waits) return;
    early.clear();
    late = work;
}

}  // namespace ashlar::detail::inline mesh
