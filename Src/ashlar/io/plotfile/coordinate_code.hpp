#pragma once

// How a plotfile says where its cells are.

#include <filesystem>
#include <string>

#include "ashlar/geometry/geometry.hpp"

namespace ashlar::detail::inline io {

/// The file that lists the nodes of level 0, where the header's code calls for it.
inline constexpr const char* nodes_file = "Nodes";

/// Whether yt places the cells rightly from the header alone: those of an even mesh that is Cartesian, r-z or a
/// spherical radius.
bool header_places_cells(const Geometry& geometry);

/// AMReX's 0, 1 or 2 for a plot that suits yt. For any other it is 10 more, which yt refuses rather than misread it.
int coordinate_code(Coordinates coordinates, bool suits_yt);

/// For each axis a line: the number of its nodes, which is 0 if its cells are even, and then those.
std::string nodes_text(const Geometry& geometry);

/// Gives `spec`, which has its corners, the coordinates and the nodes of the plotfile in `folder`.
void read_coordinates(double code, const std::filesystem::path& folder, DomainSpec& spec);

}  // namespace ashlar::detail::inline io
