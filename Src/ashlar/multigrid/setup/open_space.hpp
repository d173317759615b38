#pragma once

#include "ashlar/multigrid/equations.hpp"
#include "ashlar/multigrid/setup/level_values.hpp"

namespace ashlar::detail::inline multigrid {

/// The values that a solution has on the open sides of its domain. With those as Dirichlet walls, multigrid does the
/// rest.
///
/// They come from a transform of the coarsest level's sources, with the Green's function of its own stencil. Levels
/// that do not cover the domain take them from the level below.
class OpenSpace {
public:
    /// Throws unless the mesh is uniform and has no body, the coefficients are numbers, and any other walls have zero
    /// for their value or gradient. Collective.
    OpenSpace(const Equation& equation, const Stack& stack, const LevelValues& rhs);

    /// Sets the values of one side of a level's WallTable. Collective.
    void tabulate(const Layout& level, Side side, int component, const Storage& walls,
                  const Views<double>& table) const;

private:
    Geometry geometry_;                     // of the cells that the solutions are for, without those beyond the sides
    std::vector<Field<double>> solutions_;  // for each component
};

}  // namespace ashlar::detail::inline multigrid
