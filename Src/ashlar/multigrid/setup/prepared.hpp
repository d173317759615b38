#pragma once

#include "ashlar/multigrid/cycle/multigrid.hpp"
#include "ashlar/multigrid/setup/discretisation.hpp"

namespace ashlar::detail::inline multigrid {

/// A part of a problem, set up.
struct Prepared {
    std::unique_ptr<Discretisation> discretisation;
    Multigrid cycle;

    /// Collective.
    Prepared(const Problem& problem, Part part) : discretisation(problem.discretise(part)), cycle(*discretisation) {}
};

}  // namespace ashlar::detail::inline multigrid
