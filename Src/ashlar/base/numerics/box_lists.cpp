#include "ashlar/base/numerics/box_lists.hpp"

namespace ashlar::detail::inline base {

void subtract(std::vector<Box>& boxes, const Box& hole) {
    // Backwards, so that the pieces appended on the way are not visited.
    for (std::size_t n = boxes.size(); n-- > 0;) {
        Box rest = boxes[n];
        const Box cut = rest & hole;
        if (cut.empty()) continue;
        boxes[n] = boxes.back();
        boxes.pop_back();
        for (int axis = 2; axis >= 0; --axis) {
            if (rest.lo[axis] < cut.lo[axis]) boxes.push_back(rest.with(axis, rest.lo[axis], cut.lo[axis] - 1));
            if (rest.hi[axis] > cut.hi[axis]) boxes.push_back(rest.with(axis, cut.hi[axis] + 1, rest.hi[axis]));
            rest = rest.with(axis, cut.lo[axis], cut.hi[axis]);
        }
    }
}

void coalesce(std::vector<Box>& boxes) {
    for (bool joined = true; joined;) {
        joined = false;
        for (std::size_t a = 0; a < boxes.size(); ++a) {
            for (std::size_t b = boxes.size() - 1; b > a; --b) {
                const Box both = hull(boxes[a], boxes[b]);
                if (both.extent().product() != boxes[a].extent().product() + boxes[b].extent().product()) continue;
                boxes[a] = both;
                boxes[b] = boxes.back();
                boxes.pop_back();
                joined = true;
            }
        }
    }
}

}  // namespace ashlar::detail::inline base
