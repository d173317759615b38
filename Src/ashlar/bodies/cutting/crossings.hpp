#pragma once

#include "ashlar/bodies/shapes/shape.hpp"

namespace ashlar::detail::inline bodies {

/// How far the fluid reaches from a node along an edge.
struct Crossing {
    double share;  ///< `Hit::miss` if the edge is open
    int body;
};

/// Where a shape meets the edges of some cells. Each node and edge is looked at once, however many cells share it.
class Crossings {
public:
    /// What a kernel captures. Corners are numbered as by `corner_of`.
    struct OfCells {
        const int* nodes;
        const std::uint8_t* contents;
        Crossing* crossings;
        int corners;  ///< in 2D the upper four repeat the lower

        ASHLAR_INLINE int node(std::int64_t cell, int corner) const {
            return nodes[cell * corners + (corner & (corners - 1))];
        }
        ASHLAR_INLINE bool is_fluid(std::int64_t cell, int corner) const {
            return contents[node(cell, corner)] == fluid;
        }
        /// Numbers the way from a corner along the cell's edge.
        ASHLAR_INLINE std::int64_t way(std::int64_t cell, int corner, int axis) const {
            return std::int64_t{6} * node(cell, corner) + 2 * axis + (~corner >> axis & 1);
        }
        /// From a corner in the fluid.
        ASHLAR_INLINE const Crossing& from(std::int64_t cell, int corner, int axis) const {
            return crossings[way(cell, corner, axis)];
        }
    };

    Crossings(const Runtime& runtime, const BodyShape& shape, const Lattice& lattice, const Index* cells,
              std::int64_t count);

    [[nodiscard]] OfCells of_cells() { return {node_of_.data(), contents_.data(), crossings_.data(), corners_}; }

private:
    void number_nodes(const Runtime& runtime, const Lattice& lattice, const Index* cells, std::int64_t count);

    int corners_;
    DeviceArray<int> node_of_;
    DeviceArray<Index> nodes_;
    DeviceArray<std::uint8_t> contents_;
    DeviceArray<Crossing> crossings_;
};

}  // namespace ashlar::detail::inline bodies
