#include "ashlar/mesh/box_tree.hpp"

#include <algorithm>

namespace ashlar::detail {

BoxTree::BoxTree(std::span<const Box> boxes) {
    std::vector<Node> leaves;
    leaves.reserve(boxes.size());
    for (const Box& box : boxes) leaves.push_back({box, int(leaves.size()), 1});
    nodes_.reserve(2 * boxes.size());
    if (!leaves.empty()) add_subtree(leaves);
}

void BoxTree::add_subtree(std::span<Node> leaves) {
    if (leaves.size() == 1) {
        nodes_.push_back(leaves.front());
        return;
    }
    Box bounds = leaves.front().bounds;
    Box corners{bounds.lo, bounds.lo};
    for (const Node& leaf : leaves) {
        bounds = hull(bounds, leaf.bounds);
        corners = hull(corners, {leaf.bounds.lo, leaf.bounds.lo});
    }
    nodes_.push_back({bounds, -1, int(2 * leaves.size() - 1)});

    const Index spread = corners.extent();
    const int axis = spread.z == spread.largest() ? 2 : spread.y == spread.largest() ? 1 : 0;
    const std::size_t half = leaves.size() / 2;
    std::nth_element(leaves.begin(), leaves.begin() + std::ptrdiff_t(half), leaves.end(),
                     [axis](const Node& a, const Node& b) { return a.bounds.lo[axis] < b.bounds.lo[axis]; });
    add_subtree(leaves.first(half));
    add_subtree(leaves.subspan(half));
}

}  // namespace ashlar::detail
