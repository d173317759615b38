#include "ashlar/base/box.hpp"

#include <fmt/core.h>

namespace ashlar {

std::string to_string(Index index) { return fmt::format("({}, {}, {})", index.x, index.y, index.z); }

std::string to_string(const Box& box) { return to_string(box.lo) + " to " + to_string(box.hi); }

void detail::subtract(std::vector<Box>& boxes, const Box& hole) {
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

void detail::coalesce(std::vector<Box>& boxes) {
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

void detail::chop(const Box& box, Index extent, std::vector<Box>& pieces) {
    if (box.empty()) return;
    const Index step = lesser(extent, box.extent());
    for_each_point(Box::of_extent(floor_divide(box.extent() - 1, step) + 1), [&](Index piece) {
        const Index lo = box.lo + piece * step;
        pieces.push_back({lo, lo + lesser(step - 1, box.hi - lo)});
    });
}

}  // namespace ashlar
