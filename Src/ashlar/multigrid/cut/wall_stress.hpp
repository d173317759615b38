#pragma once

#include "ashlar/multigrid/cut/wall_stencils.hpp"

namespace ashlar::detail::inline multigrid {

/// `found` has the results of the stencils for each component of the velocity `u`. They become what the kernel for
/// whole cells lacks of the stress, for which the quadratics give the derivatives along each face and wall.
void turn_into_stresses(const FittedCells& fitted, const QuadraticWeights* quadratics, const Field<double>& u,
                        double* found);

}  // namespace ashlar::detail::inline multigrid
