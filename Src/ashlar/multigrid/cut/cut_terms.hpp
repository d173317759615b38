#pragma once

#include "ashlar/multigrid/setup/problem.hpp"

namespace ashlar::detail::inline multigrid {

/// What a problem on cells keeps beside a body. Each equation is multiplied by its cell's fraction, and the
/// coefficients on faces take in the apertures and the distances between centroids. The kernels for whole cells then
/// give two-point fluxes. What those lack of second order, and the flux through the wall, is taken from the right-hand
/// side at each residual.
struct CutTerms {
    std::vector<LevelValues> given_beta;
    std::vector<LevelValues> given_kappa;  ///< of the viscous equation alone
    /// The problem's right-hand side, which the discretisation writes.
    mutable std::vector<Field<double>> sources;
    /// Whether alpha is positive in all the fluid, so that no part of it can be singular.
    bool has_mass_everywhere;

    /// Weighs the problem's alpha, its right-hand side and `beta`. Collective.
    CutTerms(Problem& problem, std::vector<LevelValues>& beta);
    /// After the problem has been given another.
    void weigh_sources(Problem& problem);
};

/// A coefficient on the faces of each axis, as the two-point fluxes need it. Collective.
std::vector<LevelValues> weighed_by_apertures(const Stack& stack, const std::vector<LevelValues>& given);

/// Between the centroids of two neighbours along their axis, in cells. The two-point flux need only resemble the true
/// one, and is kept from growing large.
ASHLAR_INLINE double centroid_distance(const CutCell& low, const CutCell& high, int axis) {
    return greater(1 + high.centroid[axis] - low.centroid[axis], 0.3);
}

}  // namespace ashlar::detail::inline multigrid
