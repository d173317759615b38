#pragma once

#include "ashlar/multigrid/preconditioner.hpp"
#include "ashlar/multigrid/solve_report.hpp"

namespace ashlar::detail {

struct Solution {
    Wide values;
    SolveReport report;  ///< without its message
};

/// Solves a System from the unknown's values, and returns the best iterate. Collective.
///
/// Each iteration takes the true residual in double precision and corrects for it by one cycle. While that gains
/// enough, it is all; from the first that does not, corrections are combined as conjugate directions. If
/// round-off hides the residual before it meets the tolerance, the size of the corrections says when to stop.
Solution iterate(System& system, Preconditioner& preconditioner, const SolveOptions& options);

}  // namespace ashlar::detail
