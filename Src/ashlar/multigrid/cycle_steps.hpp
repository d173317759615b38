#pragma once

// The steps of a cycle on one tile. Large grids launch each by itself, and small ones run them all in one kernel.

#include "ashlar/device/tile.hpp"
#include "ashlar/multigrid/coarse_network.hpp"

namespace ashlar::detail {

/// A network read point by point.
struct VaryingStencil {
    Network network;

    template <class Values>
    ASHLAR_INLINE float residual(const Values& u, float f, Index point) const {
        const float here = u(point);
        // Differences first, so that a large value on a good conductor costs no digits.
        const auto along = [&](int axis) {
            const Index step = Index::unit(axis);
            return network.link(axis, point) * (u(point - step) - here) +
                   network.link(axis, point + step) * (u(point + step) - here);
        };
        const float rest = f - network.sink(point) * here + (along(0) + along(1) + along(2));
        return choose(network.diagonal(point) > 0, rest, 0.0F);
    }

    template <class Values>
    ASHLAR_INLINE float relaxed(const Values& u, float f, Index point, float factor) const {
        const float diagonal = network.diagonal(point);
        const float change = factor * residual(u, f, point) / (diagonal + choose(diagonal > 0, 0.0F, 1.0F));
        return choose(diagonal > 0, u(point) + change, 0.0F);
    }
};

/// A network whose links are all alike, for values that are zero at absent points. It reads half as much.
struct UniformStencil {
    float link[3];
    View<const float> inverse_diagonal;

    template <class Values>
    ASHLAR_INLINE float residual(const Values& u, float f, Index point) const {
        const float inverse = inverse_diagonal(point);
        return choose(inverse > 0, f + neighbours(u, point) - u(point) / (inverse + choose(inverse > 0, 0.0F, 1.0F)),
                      0.0F);
    }

    template <class Values>
    ASHLAR_INLINE float relaxed(const Values& u, float f, Index point, float factor) const {
        return u(point) + factor * (inverse_diagonal(point) * (f + neighbours(u, point)) - u(point));
    }

    template <class Values>
    ASHLAR_INLINE float neighbours(const Values& u, Index point) const {
        const auto along = [&](int axis) {
            return link[axis] * (u(point - Index::unit(axis)) + u(point + Index::unit(axis)));
        };
        return along(0) + along(1) + along(2);
    }
};

struct AllZero {
    ASHLAR_INLINE float operator()(Index /*point*/) const { return 0; }
};

struct Smoothing {
    float factor;  ///< of over-relaxation
    int first_colour;
    Index active;
};

/// Red-black Gauss-Seidel, both colours. The first also covers a layer around the tile, in `scratch`, so that tiles
/// and boxes need nothing from each other in between.
template <class Stencil, class Values>
ASHLAR_INLINE void smooth(const Tile& tile, const Stencil& stencil, Smoothing how, const View<const float>& f,
                          const Values& before, const View<float>& scratch, const View<float>& after) {
    tile.set_by_colour<2>(
        tile.box.grown(how.active), how.first_colour, scratch,
        [&](Index point) { return stencil.relaxed(before, f(point), point, how.factor); }, before);
    tile.set_by_colour<4>(
        tile.box, 1 - how.first_colour, after,
        [&](Index point) { return stencil.relaxed(scratch, f(point), point, how.factor); }, scratch);
}

/// Sums the residual over the children of each of the tile's points.
template <class Stencil>
ASHLAR_INLINE void restrict_residual(const Tile& parents, const Coarsening& coarsening, const Stencil& stencil,
                                     const View<const float>& f, const View<const float>& u, const View<float>& scratch,
                                     const View<float>& coarse_f) {
    const Index last = coarsening.domain.hi;
    parents.set<2>(coarsening.children(parents.box), scratch, [&](Index point) {
        return choose((point - last).largest() <= 0, stencil.residual(u, f(point), point), 0.0F);
    });
    // An axis that is not coarsened has its one child counted twice.
    const Index halved = coarsening.halved;
    const float weight = 0.125F * float((halved + 1).product());
    with_children_in_x(coarsening, [&](auto count) {
        parents.for_each(parents.box, [&](int i, int j, int k) {
            const Index first = coarsening.domain.lo + Index(i, j, k) * (halved + 1).with(0, count);
            const auto row = [&](int y, int z) {
                return scratch(first + Index(0, y, z)) + scratch(first + Index(count - 1, y, z));
            };
            coarse_f(i, j, k) =
                weight * ((row(0, 0) + row(halved.y, 0)) + (row(0, halved.z) + row(halved.y, halved.z)));
        });
    });
}

/// Adds the coarse correction to those children of the tile's points that are `within` a box. A `steepness` of 0
/// makes it constant across each parent, and so the transpose of the restriction.
ASHLAR_INLINE void add_correction(const Tile& parents, const Coarsening& coarsening, const View<const float>& coarse,
                                  const View<const int>& slopes, float steepness, const View<float>& scratch,
                                  const Box& within, const View<float>& u) {
    struct Departure {
        float change;
        float kept;
    };
    const Index halved = coarsening.halved;
    with_children_in_x(coarsening, [&](auto count) {
        parents.for_each(parents.box, [&](int i, int j, int k) {
            const Index parent(i, j, k);
            const float centre = coarse(parent);
            const auto towards = [&](int axis, int side) {
                const Slopes slope{slopes(parent, axis)};
                const float neighbour = coarse(parent + (2 * side - 1) * Index::unit(axis));
                return Departure{steepness * slope.to_neighbour(side) * (neighbour - centre),
                                 1 - steepness * slope.to_ground(side)};
            };
            const Departure x[] = {towards(0, 0), towards(0, 1)};
            const Departure y[] = {towards(1, 0), towards(1, 1)};
            const Departure z[] = {towards(2, 0), towards(2, 1)};
            const Index first = coarsening.domain.lo + parent * (halved + 1).with(0, count);
            const auto row = [&](int b, int c) {
                const float value = centre + y[b].change + z[c].change;
                const float kept = y[b].kept * z[c].kept;
                const Index start = first + Index(0, b * halved.y, c * halved.z);
                scratch(start) = (value + x[0].change) * (kept * x[0].kept);
                scratch(start + Index(count - 1, 0, 0)) = (value + x[1].change) * (kept * x[1].kept);
            };
            row(0, 0);
            row(1, 0);
            row(0, 1);
            row(1, 1);
        });
    });
    parents.set<4>(coarsening.children(parents.box) & coarsening.domain & within, u,
                   [&](Index point) { return u(point) + scratch(point); });
}

}  // namespace ashlar::detail
