#include "ashlar/multigrid/cycle/cycle_shape.hpp"

#include <algorithm>
#include <cmath>

namespace ashlar::detail::inline multigrid {

namespace {

// How much weaker than the strongest each axis is, in steps of a factor of the square root of 2. Coarsening an axis
// weakens it by 4.
constexpr int steps_per_coarsening = 4;

Index weakness_of(Point strength) {
    const double strongest = std::max({strength.x, strength.y, strength.z});
    const auto steps = [&](double off_diagonal) {
        return off_diagonal > 0 ? int(std::lround(2 * std::log2(strongest / off_diagonal))) : 1000;
    };
    return {steps(strength.x), steps(strength.y), steps(strength.z)};
}

// Those within about a factor of 2 of the strongest: a point smoother copes with that much.
Index axes_to_coarsen(Index extent, Index weakness) {
    const auto among_open = [&](int axis) { return extent[axis] > 1 ? weakness[axis] : 1 << 30; };
    const Index open(among_open(0), among_open(1), among_open(2));
    const auto chosen = [&](int axis) { return int{extent[axis] > 1 && open[axis] <= open.smallest() + 2}; };
    return {chosen(0), chosen(1), chosen(2)};
}

// The more axes are coarsened, the more a sweep gains by overshooting.
double over_relaxation_for(Index halved) {
    const double by_axes[] = {1.0, 1.0, 1.15, 1.28};
    return by_axes[halved.x + halved.y + halved.z];
}

// A bound on what a Jacobi step leaves of any error, on a grid whose points each stand for so many of the level's.
double jacobi_radius_of(const StencilSizes& sizes, Point points) {
    double links = 0;
    for (int axis = 0; axis < 3; ++axis) links += 2 * sizes.strongest[axis] / square(points[axis]);
    return sizes.least_mass > 0 ? links / (links + sizes.least_mass) : 1;
}

}  // namespace

CycleShape CycleShape::of(Index extent, const StencilSizes& sizes, std::optional<Index> ratio) {
    // Up to this radius, four sweeps gain as much as a whole cycle would.
    constexpr double radius_for_sweeps = 0.75;

    CycleShape shape;
    shape.jacobi_radius = jacobi_radius_of(sizes, {1, 1, 1});
    Index weakness = weakness_of(sizes.strength);
    for (Point points{1, 1, 1};;) {
        const Index halved = axes_to_coarsen(extent, weakness);
        const double radius = jacobi_radius_of(sizes, points);
        const double best = 2 / (1 + std::sqrt(1 - square(radius)));  // for a solve by sweeps alone, after Young (1950)
        shape.over_relaxations.push_back(float(std::min(over_relaxation_for(halved), best)));

        // The level below has dealt with all that is smooth on its own grid, unless the coefficient varies within its
        // cells.
        const auto is_resolved_below = [&](int axis) { return extent[axis] == 1 || points[axis] >= (*ratio)[axis]; };
        const bool is_left_to_below =
            ratio && sizes.is_constant && is_resolved_below(0) && is_resolved_below(1) && is_resolved_below(2);
        if (halved == 0 || radius <= radius_for_sweeps || is_left_to_below) return shape;

        shape.halvings.push_back(halved);
        weakness = weakness + steps_per_coarsening * halved;
        extent = ceil_divide(extent, halved + 1);
        points = {points.x * (halved.x + 1), points.y * (halved.y + 1), points.z * (halved.z + 1)};
    }
}

}  // namespace ashlar::detail::inline multigrid
