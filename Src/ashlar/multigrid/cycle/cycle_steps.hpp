#pragma once

// The steps of a cycle on one tile. Large grids launch each by itself, and small ones run them all in one kernel.

#include "ashlar/device/tile.hpp"
#include "ashlar/multigrid/cycle/coarse_stencil.hpp"

namespace ashlar::detail::inline multigrid {

/// One over a positive number, to 0.13% after one step and to rounding after three. A GPU's division has a branch,
/// which keeps it from issuing a brick's loads together.
template <int Steps>
ASHLAR_INLINE float inverse_of(float x) {
    float inverse = std::bit_cast<float>(0x7ef311c3 - std::bit_cast<int>(x));
    for (int step = 0; step < Steps; ++step) inverse *= (step == 0 ? 2.0013F : 2.0F) - x * inverse;
    return inverse;
}

/// A stencil read point by point.
struct VaryingStencil {
    PackedStencil stencil;

    template <class Values, class At>
    ASHLAR_INLINE float residual(const Values& u, float f, At point) const {
        const float here = read(u, point);
        // Differences first, so that a large value on a good conductor costs no digits.
        const auto along = [&](int axis) {
            const Index step = Index::unit(axis);
            return stencil.off_diagonal(axis, point) * (read(u, point - step) - here) +
                   stencil.off_diagonal(axis, point + step) * (read(u, point + step) - here);
        };
        const float rest = f - stencil.row_sum(point) * here + (along(0) + along(1) + along(2));
        return choose(stencil.diagonal(point) > 0, rest, 0.0F);
    }

    template <class Values, class At>
    ASHLAR_INLINE float relaxed(const Values& u, float f, At point, float factor) const {
        const float diagonal = stencil.diagonal(point);
        const float change = factor * residual(u, f, point) * inverse_of<1>(diagonal);
        return choose(diagonal > 0, read(u, point) + change, 0.0F);
    }
};

/// The same with inflows.
struct UnsymmetricStencil {
    PackedStencil stencil;
    PackedInflows inflows;

    template <class At>
    ASHLAR_INLINE float coupling(int axis, int side, At point) const {
        return stencil.off_diagonal(axis, point + side * Index::unit(axis)) + inflows.from(axis, side, point);
    }

    template <class At>
    ASHLAR_INLINE float diagonal(At point) const {
        const auto along = [&](int axis) { return coupling(axis, 0, point) + coupling(axis, 1, point); };
        return stencil.row_sum(point) + (along(0) + along(1) + along(2));
    }

    template <class Values, class At>
    ASHLAR_INLINE float residual(const Values& u, float f, At point) const {
        const float here = read(u, point);
        const auto along = [&](int axis) {
            const Index step = Index::unit(axis);
            return coupling(axis, 0, point) * (read(u, point - step) - here) +
                   coupling(axis, 1, point) * (read(u, point + step) - here);
        };
        return choose(diagonal(point) > 0, f - stencil.row_sum(point) * here + (along(0) + along(1) + along(2)), 0.0F);
    }

    template <class Values, class At>
    ASHLAR_INLINE float relaxed(const Values& u, float f, At point, float factor) const {
        const float change = factor * residual(u, f, point) * inverse_of<1>(diagonal(point));
        return choose(diagonal(point) > 0, read(u, point) + change, 0.0F);
    }
};

/// A stencil whose couplings are all alike, for values that are zero at absent points. It reads half as much.
struct UniformStencil {
    float off_diagonal[3];
    View<const float> inverse_diagonal;

    template <class Values, class At>
    ASHLAR_INLINE float residual(const Values& u, float f, At point) const {
        const float inverse = read(inverse_diagonal, point);
        const float diagonal = inverse_of<3>(inverse + choose(inverse > 0, 0.0F, 1.0F));
        return choose(inverse > 0, f + neighbours(u, point) - diagonal * read(u, point), 0.0F);
    }

    template <class Values, class At>
    ASHLAR_INLINE float relaxed(const Values& u, float f, At point, float factor) const {
        return read(u, point) + factor * (read(inverse_diagonal, point) * (f + neighbours(u, point)) - read(u, point));
    }

    template <class Values, class At>
    ASHLAR_INLINE float neighbours(const Values& u, At point) const {
        const auto along = [&](int axis) {
            return off_diagonal[axis] * (read(u, point - Index::unit(axis)) + read(u, point + Index::unit(axis)));
        };
        return along(0) + along(1) + along(2);
    }
};

struct AllZero {};

template <class At>
ASHLAR_INLINE float read(AllZero /*values*/, At /*point*/) {
    return 0;
}

struct Smoothing {
    float factor;  ///< of over-relaxation
    int first_colour;
    Index active;
};

/// Red-black Gauss-Seidel, both colours. The first also covers a layer around the tile, in `scratch`, so that tiles
/// and boxes need nothing from each other in between.
template <class AnyTile, class Stencil, class Values>
ASHLAR_INLINE void smooth(const AnyTile& tile, const Stencil& stencil, Smoothing how, const View<const float>& f,
                          const Values& before, const View<float>& scratch, const View<float>& after) {
    set_chessboard<Beside::spoilt>(
        tile, tile.box.grown(how.active), how.first_colour, scratch,
        [&](auto point) { return stencil.relaxed(before, read(f, point), point, how.factor); },
        [&](auto point) { return read(before, point); });
    set_chessboard<Beside::kept>(
        tile, tile.box, 1 - how.first_colour, after,
        [&](auto point) { return stencil.relaxed(scratch, read(f, point), point, how.factor); },
        [&](auto point) { return read(scratch, point); });
}

/// Sums the residual over the children of each of the tile's points.
template <class AnyTile, class Stencil>
ASHLAR_INLINE void restrict_residual(const AnyTile& parents, const Coarsening& coarsening, const Stencil& stencil,
                                     const View<const float>& f, const View<const float>& u, const View<float>& scratch,
                                     const View<float>& coarse_f) {
    const Index last = coarsening.domain.hi;
    set_tile<Beside::spoilt>(parents, coarsening.children(parents.box), scratch, [&](auto point) {
        return choose(all_at_most(Index(point), last), stencil.residual(u, read(f, point), point), 0.0F);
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
template <class AnyTile>
ASHLAR_INLINE void add_correction(const AnyTile& parents, const Coarsening& coarsening, const View<const float>& coarse,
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
                const ProlongationSlopes slope{slopes(parent, axis)};
                const float neighbour = coarse(parent + (2 * side - 1) * Index::unit(axis));
                return Departure{steepness * slope.to_neighbour(side) * (neighbour - centre),
                                 1 - steepness * slope.to_boundary(side)};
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
    set_tile<Beside::kept>(parents, coarsening.children(parents.box) & coarsening.domain & within, u,
                           [&](auto point) { return read(u, point) + read(scratch, point); });
}

}  // namespace ashlar::detail::inline multigrid
