#pragma once

#include "ashlar/amr/hierarchy.hpp"

namespace ashlar::detail::inline bodies {

/// The wall in one cell, taken as flat. Where two walls face each other and cancel, it is a single point.
struct WallPiece {
    int level;
    Index cell;
    int body;
    int count;  ///< of its corners: up to 6, or in 2D 2
    /// Anticlockwise, seen from the fluid.
    Point corners[6];
};

/// This rank's, in no certain order, of the cells that no finer level covers.
std::vector<WallPiece> wall_pieces(const Hierarchy& hierarchy);
std::vector<WallPiece> wall_pieces(const Layout& layout);

/// By level and cell, and so alike on any layout.
void put_in_order(std::vector<WallPiece>& pieces);

}  // namespace ashlar::detail::inline bodies
