#pragma once

#include "ashlar/amr/hierarchy.hpp"
#include "ashlar/device/device_array.hpp"
#include "ashlar/particles/storage/straightening.hpp"

namespace ashlar::detail::inline particles {

/// A layout as a kernel can search it.
struct BoxFinder {
    struct Home {
        int rank;
        int local_box;  ///< on that rank
    };

    Straightening mesh;
    const BoxTree::Node* nodes;
    int node_count;
    const Home* homes;  ///< of all boxes
    const Box* local_boxes;

    /// Kept with the layout.
    static const BoxFinder& of(const Layout& layout);
    static DeviceArray<BoxFinder> of_levels(const Hierarchy& hierarchy);

    /// The number of the box that holds `cell`, or -1.
    ASHLAR_INLINE int find(Index cell) const {
        int found = -1;
        BoxTree::search(nodes, node_count, {cell, cell}, [&](int number, const Box& /*box*/) { found = number; });
        return found;
    }
};

}  // namespace ashlar::detail::inline particles
