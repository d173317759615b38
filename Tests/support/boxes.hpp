#pragma once

// Random boxes, and the brute-force view of them as sets of points.

#include <algorithm>
#include <ostream>
#include <vector>

#include "ashlar/base/box.hpp"
#include "support/dice.hpp"

namespace ashlar {

inline void PrintTo(const Index& index, std::ostream* out) { *out << to_string(index); }
inline void PrintTo(const Box& box, std::ostream* out) { *out << to_string(box); }

namespace test {

inline Index random_index(Dice& dice, Index lowest, Index highest) {
    return {dice.roll(lowest.x, highest.x), dice.roll(lowest.y, highest.y), dice.roll(lowest.z, highest.z)};
}

/// Never empty.
inline Box random_box(Dice& dice, const Box& within) {
    const Index a = random_index(dice, within.lo, within.hi);
    const Index b = random_index(dice, within.lo, within.hi);
    return {lesser(a, b), greater(a, b)};
}

/// They may overlap.
inline std::vector<Box> random_boxes(Dice& dice, const Box& within, int count) {
    std::vector<Box> boxes(count);
    for (Box& box : boxes) box = random_box(dice, within);
    return boxes;
}

/// Disjoint boxes that make up `whole`, in no order.
inline std::vector<Box> random_partition(Dice& dice, const Box& whole, int cuts) {
    std::vector<Box> parts{whole};
    for (int cut = 0; cut < cuts; ++cut) {
        const int chosen = dice.roll(0, int(parts.size()) - 1);
        const int axis = dice.roll(0, 2);
        const Box box = parts[chosen];
        if (box.extent()[axis] == 1) continue;
        const int last = dice.roll(box.lo[axis], box.hi[axis] - 1);
        parts[chosen] = box.with(axis, box.lo[axis], last);
        parts.push_back(box.with(axis, last + 1, box.hi[axis]));
    }
    dice.shuffle(parts);
    return parts;
}

inline int times_covered(const std::vector<Box>& boxes, Index point) {
    return int(std::count_if(boxes.begin(), boxes.end(), [&](const Box& box) { return box.contains(point); }));
}

/// The points of `space` that `boxes` get wrong, if they should hold each point that `is_member` once and no other.
template <class IsMember>
std::vector<Index> miscovered(const std::vector<Box>& boxes, const Box& space, const IsMember& is_member) {
    std::vector<Index> wrong;
    for_each_point(space, [&](Index point) {
        if (times_covered(boxes, point) != int(is_member(point))) wrong.push_back(point);
    });
    return wrong;
}

}  // namespace test
}  // namespace ashlar
