#pragma once

#include "ashlar/bodies/surface/triangle.hpp"

namespace ashlar::detail::inline bodies {

/// A bounding volume hierarchy, in the order of a walk through it, so that a search needs no stack.
struct TriangleTree {
    struct alignas(32) Node {
        Vertex lo;
        Vertex hi;
        int after;  ///< the first node that is not within it
        int first;  ///< of its triangles, which end where those of the node `after` begin
    };

    const Node* nodes;  ///< and one more, past the end
    const Triangle* triangles;

    /// Puts the triangles in the order of the nodes that it returns.
    static std::vector<Node> build(std::vector<Triangle>& triangles);

    /// Calls `visit(a, b, c)` for the triangles in the boxes that `meets(lo, hi)`, until it returns true.
    template <class Meets, class Visit>
    ASHLAR_INLINE bool search(const Meets& meets, const Visit& visit) const {
        for (int place = 0, end = nodes[0].after; place < end;) {
            const Node node = nodes[place];
            if (!meets(node.lo.point(), node.hi.point())) {
                place = node.after;
                continue;
            }
            if (node.after != ++place) continue;
            for (int n = node.first; n < nodes[place].first; ++n) {
                const Triangle& own = triangles[n];
                if (visit(own.corners[0].point(), own.corners[1].point(), own.corners[2].point())) return true;
            }
        }
        return false;
    }
};

}  // namespace ashlar::detail::inline bodies
