#include "ashlar/mesh/layout/box_tree.hpp"

#include <algorithm>
#include <bit>

#include "ashlar/mesh/layout/morton_curve.hpp"

namespace ashlar::detail::inline mesh {
namespace {

struct Leaf {
    MortonCurve::Key key;
    int number;
};

// Along a Morton curve through the low corners, no finer than tells the smallest boxes apart.
std::vector<Leaf> sorted_leaves(std::span<const Box> boxes) {
    Box corners{boxes.front().lo, boxes.front().lo};
    Index smallest = boxes.front().extent();
    for (const Box& box : boxes) {
        corners = hull(corners, {box.lo, box.lo});
        smallest = lesser(smallest, box.extent());
    }
    const auto coarsened = [&](Index point) {
        const auto along = [&](int axis) {
            return (point[axis] - corners.lo[axis]) >> (std::bit_width(unsigned(greater(smallest[axis], 1))) - 1);
        };
        return Index(along(0), along(1), along(2));
    };
    const MortonCurve curve(coarsened(corners.hi) + 1);
    std::vector<Leaf> leaves;
    leaves.reserve(boxes.size());
    for (const Box& box : boxes) leaves.push_back({curve.key(coarsened(box.lo)), int(leaves.size())});
    std::ranges::sort(leaves, {}, &Leaf::key);
    return leaves;
}

// Branches over so few leaves would take more memory than they save time.
constexpr std::size_t most_leaves_of_a_branch = 12;

// Splits where the keys first differ, which is a plane in space. Returns the bounds.
Box add_subtree(std::span<const Leaf> leaves, std::span<const Box> boxes, std::vector<BoxTree::Node>& nodes) {
    const std::size_t root = nodes.size();
    Box bounds = boxes[leaves.front().number];
    if (leaves.size() > 1) nodes.push_back({{}, -1, 0});
    if (leaves.size() <= most_leaves_of_a_branch) {
        for (const Leaf& leaf : leaves) {
            nodes.push_back({boxes[leaf.number], leaf.number, 1});
            bounds = hull(bounds, boxes[leaf.number]);
        }
    } else {
        const MortonCurve::Key bit = std::bit_floor(leaves.front().key ^ leaves.back().key);
        const auto is_low = [bit](const Leaf& leaf) { return (leaf.key & bit) == 0; };
        const std::size_t low =
            bit == 0 ? leaves.size() / 2 : std::ranges::partition_point(leaves, is_low) - leaves.begin();
        bounds = add_subtree(leaves.first(low), boxes, nodes);
        bounds = hull(bounds, add_subtree(leaves.subspan(low), boxes, nodes));
    }
    nodes[root].bounds = bounds;
    nodes[root].subtree_size = int(nodes.size() - root);
    return bounds;
}

}  // namespace

BoxTree::BoxTree(std::span<const Box> boxes) {
    nodes_.reserve(2 * boxes.size());
    if (!boxes.empty()) add_subtree(sorted_leaves(boxes), boxes, nodes_);
}

}  // namespace ashlar::detail::inline mesh
