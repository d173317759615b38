#pragma once

#include <span>
#include <vector>

#include "ashlar/base/box.hpp"

namespace ashlar::detail::inline mesh {

/// Finds the boxes that overlap a given one in logarithmic time, whatever their sizes: a bounding-volume tree.
class BoxTree {
public:
    struct alignas(16) Node {
        Box bounds;
        int number;  ///< of a leaf's box; -1 for a branch
        int subtree_size;
    };

    explicit BoxTree(std::span<const Box> boxes);

    /// Calls `visit(number, box)` for each box that overlaps `target`.
    template <class Visit>
    void for_each_overlap(const Box& target, Visit&& visit) const {
        search(nodes_.data(), int(nodes_.size()), target, visit);
    }

    /// The same for a copy of `nodes()`, which may be a kernel's.
    ASHLAR_ANY_CALLER
    template <class Visit>
    ASHLAR_INLINE static void search(const Node* nodes, int count, const Box& target, Visit&& visit) {
        for (int n = 0; n < count;) {
            const Node node = nodes[n];
            const bool met = !(node.bounds & target).empty();
            if (met && node.number >= 0) visit(node.number, node.bounds);
            n += met ? 1 : node.subtree_size;
        }
    }

    [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }

private:
    std::vector<Node> nodes_;  // depth first
};

}  // namespace ashlar::detail::inline mesh
