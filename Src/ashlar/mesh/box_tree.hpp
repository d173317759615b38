#pragma once

#include <span>
#include <vector>

#include "ashlar/base/box.hpp"

namespace ashlar::detail {

/// Finds the boxes that overlap a given one in logarithmic time, whatever their sizes: a bounding-volume tree.
class BoxTree {
public:
    explicit BoxTree(std::span<const Box> boxes);

    /// Calls `visit(number, box)` for each box that overlaps `target`.
    template <class Visit>
    void for_each_overlap(const Box& target, Visit&& visit) const {
        for (std::size_t n = 0; n < nodes_.size();) {
            const Node& node = nodes_[n];
            const bool met = overlap(node.bounds, target);
            if (met && node.number >= 0) visit(node.number, node.bounds);
            n += met ? 1 : node.subtree_size;
        }
    }

private:
    struct Node {
        Box bounds;
        int number;  // of a leaf's box; -1 for a branch
        int subtree_size;
    };

    void add_subtree(std::span<Node> leaves);

    std::vector<Node> nodes_;  // depth first
};

}  // namespace ashlar::detail
