#pragma once

#include "ashlar/multigrid/cell/cell_problem.hpp"
#include "ashlar/multigrid/setup/from_below.hpp"

namespace ashlar::detail::inline multigrid {

/// Interpolation to a level of cells that stops at jumps in beta.
///
/// Across a jump it would carry the steep values of a poor conductor into a good one, where they would drive huge
/// fluxes. So near one a fine cell just takes the value of the coarse cell that it lies in.
class Jumps {
public:
    /// For a `level` above the coarsest. Collective.
    Jumps(const CellProblem& problem, int level, int component);

    /// As `take_from_below`. Collective.
    template <class T>
    void interpolate(Targets targets, const Field<T>& coarse, Field<T>& fine) const;

private:
    std::optional<Field<float>> marks_;  // above zero near a jump; none if the level below has no jump
};

}  // namespace ashlar::detail::inline multigrid
