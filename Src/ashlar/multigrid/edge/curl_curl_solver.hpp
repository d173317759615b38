#pragma once

#include "ashlar/multigrid/edge/edge_cycles.hpp"
#include "ashlar/multigrid/setup/signature.hpp"

namespace ashlar::detail::inline multigrid {

/// A CurlCurl equation, set up. All members are collective.
class CurlCurlSolver {
public:
    CurlCurlSolver(const CurlCurl& equation, EdgeStacks stacks);

    /// Whether its set-up is the one that those would get.
    [[nodiscard]] bool serves(const CurlCurl& equation, const EdgeStacks& stacks) const;
    SolveReport solve(EdgeStacks stacks, const EdgeFields<const double>& rhs, const SolveOptions& options);

private:
    std::vector<Signature> signatures_;
    CurlCurlSystem equations_;
    EdgeCycles cycles_;
};

}  // namespace ashlar::detail::inline multigrid
