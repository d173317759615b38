#pragma once

#include "ashlar/multigrid/edge/curl_curl_system.hpp"

namespace ashlar::detail::inline multigrid {

/// The differences of a potential on a level. It is in units of the narrowest cell of the coarsest, which keeps it
/// within the range of a float.
inline Point slopes_on(const Stack& stack, int level) {
    const Point coarsest = stack.geometry(0).inverse_spacing();
    return 1 / greater(coarsest.x, greater(coarsest.y, coarsest.z)) * stack.geometry(level).inverse_spacing();
}

/// Jacobi steps for the coarse edges and nodes on the boundary of a finer level.
///
/// Only the coarse level's cycle corrects those, and it sees the mean coefficient of each covered cell. Where a good
/// conductor lies in such a cell but does not reach the boundary, the cycle takes them to be far stiffer than they are,
/// and hardly moves them. These steps make up the difference, and are zero elsewhere.
class InterfaceSteps {
public:
    /// Collective.
    explicit InterfaceSteps(const CurlCurlSystem& equations);

    void add_on_edges(const FloatVector& r, FloatVector& correction) const { add(edges_, r, correction); }
    /// The hanging nodes must have handed down their part of the `divergence`.
    void add_on_nodes(const FloatVector& divergence, FloatVector& potential) const {
        add(nodes_, divergence, potential);
    }

private:
    static void add(const DoubleVector& weights, const FloatVector& r, FloatVector& correction);

    DoubleVector edges_;  // for each level but the finest, unless the coefficients are constant
    DoubleVector nodes_;
};

}  // namespace ashlar::detail::inline multigrid
