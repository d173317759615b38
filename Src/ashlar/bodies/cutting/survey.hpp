#pragma once

#include "ashlar/bodies/cutting/descent.hpp"
#include "ashlar/mesh/layout.hpp"

namespace ashlar::detail::inline bodies {

/// The order in which tiles are listed.
inline bool comes_before(Index a, Index b) { return std::tie(a.z, a.y, a.x) < std::tie(b.z, b.y, b.x); }

/// Which tiles near a rank's boxes a body may cut.
struct Survey {
    std::vector<Index> wanted;   ///< all tiles that a CutCells must know, in order
    std::vector<Index> covered;  ///< of those
    std::vector<Index> cut;      ///< or beside a cell that is not whole
    /// Of each cell of the `cut` tiles.
    DeviceArray<std::uint8_t> contents;

    Survey(const Descent& descent, const Layout& layout);
};

/// The cells of a tile of CutCells along each axis.
inline Index tile_extent(const Geometry& geometry) { return geometry.on_active_axes(CutCells::tile_edge); }
/// The first cell of each.
std::vector<Index> first_cells(std::vector<Index> tiles);

}  // namespace ashlar::detail::inline bodies
