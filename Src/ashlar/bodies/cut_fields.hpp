#pragma once

/// @file
/// A body's geometry in fields, for plots, and for code that cannot capture a `CutCells`.

#include "ashlar/amr/amr_field.hpp"

namespace ashlar {

/// What `store_cuts` can write. Those of the wall are zero in a cell that has none.
enum class CutQuantity : std::uint8_t {
    fraction,       ///< on cells
    aperture,       ///< on the faces across one axis
    centroid,       ///< the position of a cell's fluid, with a component for each axis, up to 3
    wall_centroid,  ///< likewise
    wall_normal,    ///< likewise, out of the fluid
    wall_area,      ///< on cells
    body,           ///< on cells: the number of the wall's body
};

/// The name under which plots hold the fractions, and by which pictures of them find the body.
inline constexpr const char* volume_fraction_name = "cut_cell_fraction";

/// Sets a field and all its ghosts. With no body, all cells are whole. Throws unless the field has the centring and the
/// components that the quantity has.
void store_cuts(CutQuantity quantity, Field<double>& field);

/// Sets a field on cells with one component to the distance from their centres to the nearest wall, which is negative
/// in the body. Each piece of wall is taken from the finest level that has it, so call it again after a regrid. Each
/// rank holds all the pieces meanwhile. Throws for another field, or if the mesh has no wall. Collective.
void store_wall_distances(AmrField<double>& field);
/// The same for one level by itself.
void store_wall_distances(Field<double>& field);

}  // namespace ashlar
