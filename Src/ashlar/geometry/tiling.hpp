#pragma once

#include "ashlar/geometry/geometry.hpp"

namespace ashlar {

/// Work in a tile beyond that of its cells, in units of one cell's.
struct TileCost {
    Index tile;
    std::int64_t cost;
};

/// A domain seen as tiles, numbered from 0 at its low corner and clipped at its high end.
class Tiling {
public:
    static constexpr int default_edge = 8;

    /// `edge` is in cells, and positive.
    explicit Tiling(const Geometry& geometry, Index edge = default_edge)
        : geometry_(geometry), edge_(geometry.on_active_axes(edge)) {}

    ASHLAR_INLINE const Geometry& geometry() const { return geometry_; }
    ASHLAR_INLINE Index edge() const { return edge_; }
    /// All tiles.
    ASHLAR_INLINE Box all() const { return tiles_over(geometry_.domain()); }

    /// The tiles that hold any of `cells`, which lie in the domain.
    ASHLAR_INLINE Box tiles_over(const Box& cells) const {
        return cells.shifted(-geometry_.domain().lo).coarsened(edge_);
    }
    /// The cells of the domain in these tiles.
    ASHLAR_INLINE Box cells_of(const Box& tiles) const {
        return tiles.refined(edge_).shifted(geometry_.domain().lo) & geometry_.domain();
    }

    /// @cond LIBRARY
    /// Appends the tiles that hold any of `cells`, which wrap around periodic sides and end at walls.
    void append_tiles_over(const Box& cells, std::vector<Box>& tiles) const;
    /// @endcond

private:
    Geometry geometry_;
    Index edge_;
};

}  // namespace ashlar
