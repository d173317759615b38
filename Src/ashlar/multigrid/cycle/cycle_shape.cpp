#include "ashlar/multigrid/cycle/cycle_shape.hpp"

#include <algorithm>
#include <cmath>
#include <map>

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
    double couplings = 0;
    for (int axis = 0; axis < 3; ++axis) couplings += 2 * sizes.strongest[axis] / square(points[axis]);
    return sizes.least_mass > 0 ? couplings / (couplings + sizes.least_mass) : 1;
}

// A sweep copes with axes that differ by less than this, in the steps of a weakness.
constexpr int sweep_margin = 3;

// Some points, and the weakness of the axis along which their errors are rough.
struct Need {
    Index weakness;
    int rough;
};

// By the bits of the axes that the branch is to coarsen.
using Needs = std::map<int, std::vector<Need>>;

Index open_axes(Index extent) { return lesser(extent - 1, 1); }

int weakest_of(Index weakness, Index axes) { return (weakness * axes).largest(); }

// Those that can still be coarsened, and are stronger by more than a sweep copes with.
Index stronger_axes(const Need& need, Index extent, int margin = sweep_margin) {
    const auto is_stronger = [&](int axis) { return int{need.weakness[axis] + margin <= need.rough}; };
    return Index(is_stronger(0), is_stronger(1), is_stronger(2)) * open_axes(extent);
}

// A plane may in turn need a line.
void note_need(Needs& needs, Need need, Index extent) {
    for (Index axes = stronger_axes(need, extent); axes != 0; axes = stronger_axes(need, extent)) {
        needs[axes.x + 2 * axes.y + 4 * axes.z].push_back(need);
        need.rough = weakest_of(need.weakness, axes);
    }
}

std::vector<CycleShape> branches_for(const Needs& needs, Index extent);

// It goes on while any of the points still needs all its axes coarsened.
CycleShape branch_along(Index axes, Index extent, std::vector<Need> needs) {
    CycleShape shape{.halvings = {}, .over_relaxations = {1}, .branches = {{}}};
    while (!needs.empty()) {
        const Index halved = axes * open_axes(extent);
        extent = ceil_divide(extent, halved + 1);
        Needs aside;
        for (Need& need : needs) need.weakness = need.weakness + steps_per_coarsening * halved;
        std::erase_if(needs, [&](const Need& need) {
            const Index stronger = stronger_axes(need, extent);
            const bool goes_on = stronger != 0 && stronger == axes * open_axes(extent);
            note_need(aside, {need.weakness, goes_on ? weakest_of(need.weakness, stronger) : need.rough}, extent);
            return !goes_on;
        });
        shape.halvings.push_back(halved);
        shape.over_relaxations.push_back(1);
        shape.branches.push_back(branches_for(aside, extent));
    }
    return shape;
}

std::vector<CycleShape> branches_for(const Needs& needs, Index extent) {
    std::vector<CycleShape> branches;
    branches.reserve(needs.size());
    for (const auto& [bits, points] : needs)
        branches.push_back(branch_along({bits & 1, bits >> 1 & 1, bits >> 2}, extent, points));
    return branches;
}

}  // namespace

void CycleShape::add_branches(Index extent, const std::vector<Index>& weaknesses, int least) {
    const auto is_far_off = [&](Index weakness) {
        return stronger_axes({weakness, weakest_of(weakness, halvings.front())}, extent, least) != 0;
    };
    if (halvings.empty() || (least > 0 && std::ranges::none_of(weaknesses, is_far_off))) return;
    Index coarsenings = 0;
    for (std::size_t grid = 0; grid < halvings.size(); ++grid) {
        Needs needs;
        for (const Index finest : weaknesses) {
            const Index weakness = finest + steps_per_coarsening * coarsenings;
            note_need(needs, {weakness, weakest_of(weakness, halvings[grid])}, extent);
        }
        branches.push_back(branches_for(needs, extent));
        if (!needs.empty()) over_relaxations[grid] = std::min(over_relaxations[grid], 1.15F);
        coarsenings = coarsenings + halvings[grid];
        extent = ceil_divide(extent, halvings[grid] + 1);
    }
}

int CycleShape::branched_grids() const {
    int count = int(branches.size());
    while (count > 0 && branches[count - 1].empty()) --count;
    return count;
}

bool CycleShape::visits_twice(int grid) const { return std::ranges::find(revisited, grid) != revisited.end(); }

CycleShape CycleShape::of(Index extent, const StencilSizes& sizes, std::optional<Index> ratio) {
    // Up to this radius, four sweeps gain as much as a whole cycle would.
    constexpr double radius_for_sweeps = 0.75;

    CycleShape shape;
    shape.jacobi_radius = jacobi_radius_of(sizes, {1, 1, 1});
    Index weakness = weakness_of(sizes.strength);
    std::int64_t last_revisited = extent.product();  // its points
    for (Point points{1, 1, 1};;) {
        const Index halved = axes_to_coarsen(extent, weakness);
        const double radius = jacobi_radius_of(sizes, points);
        const double best = 2 / (1 + std::sqrt(1 - square(radius)));  // for a solve by sweeps alone, after Young (1950)
        shape.over_relaxations.push_back(sizes.has_inflows ? 1 : float(std::min(over_relaxation_for(halved), best)));

        // The level below has dealt with all that is smooth on its own grid, unless the coefficient varies within its
        // cells.
        const auto is_resolved_below = [&](int axis) { return extent[axis] == 1 || points[axis] >= (*ratio)[axis]; };
        const bool is_left_to_below =
            ratio && sizes.is_constant && is_resolved_below(0) && is_resolved_below(1) && is_resolved_below(2);
        if (halved == 0 || radius <= radius_for_sweeps || is_left_to_below) return shape;

        shape.halvings.push_back(halved);
        weakness = weakness + steps_per_coarsening * halved;
        extent = ceil_divide(extent, halved + 1);
        // A flow carries errors across many points, and a sweep moves them by two. Second visits keep up with it, at a
        // bounded cost if each is to a much smaller grid.
        if (sizes.has_inflows && extent.largest() >= 8 && 3 * extent.product() <= last_revisited) {
            shape.revisited.push_back(int(shape.halvings.size()));
            last_revisited = extent.product();
        }
        points = {points.x * (halved.x + 1), points.y * (halved.y + 1), points.z * (halved.z + 1)};
    }
}

}  // namespace ashlar::detail::inline multigrid
