#pragma once

// The parts of a level that border on something else, as sweeps cached with its layout.

#include "ashlar/device/sweep.hpp"
#include "ashlar/mesh/field.hpp"

namespace ashlar::detail {

/// Sets all components at the sweep's points, whose items are local boxes.
template <FieldValue T>
void set_points(const Sweep& points, Field<T>& field, std::type_identity_t<T> value);

/// Sets the ghosts that no box covers, those beyond walls included. Collective.
template <FieldValue T>
void set_absent(Field<T>& field, std::type_identity_t<T> value);

/// Fills the ghosts that a box covers, and synchronises shared points. Collective.
template <FieldValue T>
void exchange_ghosts(Field<T>& field);

/// The outermost valid points of each box, to the depth at which one can be next to an absent point or a fixed node.
const Sweep& outer_points(const FieldBase& field);

/// The cells of `coarse` under `fine`.
const Sweep& covered_cells(const Layout& coarse, const Layout& fine);

/// The cells in the first layer around each local box that are within the walls, and that the level lacks.
std::vector<WorkBox> find_rim_cells(const Layout& layout);

/// The nodes of each local box that touch a cell which the level lacks. Their values are the coarser level's.
std::vector<WorkBox> find_hanging_nodes(const Layout& layout);
const Sweep& hanging_nodes(const Layout& layout);

}  // namespace ashlar::detail
