#pragma once

#include "ashlar/mesh/field.hpp"

// The integrals around nodes, where a body cuts their cells. Each call replaces what the kernel for whole cells has
// left at those nodes, and does nothing if there is no body. The fields on cells have a layer of ghosts, and are zero
// in the body and wherever else a cell does not count.

namespace ashlar::detail::inline multigrid {

/// As `NodeMesh::gather`, with a factor of 1.
void gather_beside_body(const Field<double>& cells, Field<double>& nodes);

/// Those to the six neighbours of each node.
void couple_beside_body(const Field<double>& beta, Field<double>& couplings);

/// The flow out of each node's volume. None passes the body's wall.
void find_outflow_beside_body(const Field<double>& velocity, const Field<double>& is_open, Field<double>& outflow);

/// The mean gradient over each cell's fluid, and zero in the body.
void find_gradient_beside_body(const Field<double>& potential, Field<double>& gradient);

}  // namespace ashlar::detail::inline multigrid
