#include "ashlar/multigrid/cycle/coarse_stencil.hpp"

#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/exchange/ghost_fill.hpp"

namespace ashlar::detail::inline multigrid {
namespace {

// Half the resistance between a point's two children, in units of that of the face beyond. A poor conductor within a
// point may count for only so much: the correction of a good one beside it would otherwise be far too large.
ASHLAR_INLINE float half_of(float inner, float outer) {
    constexpr float most = 10;
    return choose(outer < most * inner, outer, most * inner) / (2 * inner + choose(inner > 0, 0.0F, 1.0F));
}

// The children of one coarse point. One that an axis does not have, or that lies past the domain, has no weight.
struct Family {
    Index first;
    Index span;
    float second[3];

    ASHLAR_INLINE static Family of(Index parent, const Coarsening& coarsening, int children_in_x) {
        const Index span = coarsening.halved.with(0, children_in_x - 1);
        const Index first = coarsening.domain.lo + parent * (span + 1);
        const Index has_second = lesser(span, coarsening.domain.hi - first);
        return {first, span, {float(has_second.x), float(has_second.y), float(has_second.z)}};
    }

    ASHLAR_INLINE Index child(Index which) const { return first + which * span; }
    ASHLAR_INLINE float weight(Index which) const {
        return (which.x == 1 ? second[0] : 1) * (which.y == 1 ? second[1] : 1) * (which.z == 1 ? second[2] : 1);
    }

    // Over the four children that come first along `axis`.
    template <class Term>
    ASHLAR_INLINE float sum_across(int axis, const Term& term) const {
        const Index one = Index::unit((axis + 1) % 3);
        const Index other = Index::unit((axis + 2) % 3);
        const auto line = [&](Index which) { return weight(which) * term(child(which)); };
        return (line(0) + line(one)) + (line(other) + line(one + other));
    }
};

template <class Count>
struct Coarsen {
    Coarsening coarsening;
    Count children_in_x;
    Views<const int> fine;
    Views<int> coarse;
    Views<int> slopes;

    // Entries combine as conductances in series, from the middle of one pair to that of the next, or to the boundary.
    // Returns the slopes.
    ASHLAR_INLINE int join(const PackedStencil& stencil, const Family& family, int axis, StencilEntries& joined) const {
        const Index step = Index::unit(axis);
        const auto couplings = [&](int by) {
            return family.sum_across(axis, [&](Index at) { return stencil.off_diagonal(axis, at + by * step); });
        };
        const auto boundary_terms = [&](int by) {
            return family.sum_across(axis, [&](Index at) { return stencil.boundary_term(axis, at + by * step); });
        };
        const int extent = coarsening.domain.extent()[axis];
        const float is_pair = family.second[axis];
        const bool follows_single = (family.first[axis] == coarsening.domain.lo[axis]) & (extent % 2 == 1);
        const float behind = choose(follows_single, 0.0F, float(family.span[axis])) * couplings(-1);
        const float low_face = couplings(0);
        const float inner = is_pair * couplings(family.span[axis]);
        const float off_diagonal = low_face / (1 + half_of(inner, low_face) + half_of(behind, low_face));
        joined.off_diagonal[axis] =
            choose(extent > family.span[axis] + 1, off_diagonal, 0.0F);  // or else it leads back here

        const auto side = [&](int n, float face, float boundary_term) {
            const float to_face = half_of(inner, face);
            const float to_boundary = half_of(inner, boundary_term);
            joined.boundary_term[axis] += boundary_term / (1 + to_boundary);
            return ProlongationSlopes::side_bytes(n, to_face / (1 + 2 * to_face), to_boundary / (1 + to_boundary));
        };
        const int low = side(0, low_face, boundary_terms(0));
        return low | side(1, couplings(2 * family.span[axis]), is_pair * boundary_terms(family.span[axis]));
    }

    ASHLAR_INLINE auto bind(int box, int n) const {
        return [this, stencil = PackedStencil{fine.at(box, PackedStencil::words * n)},
                to = coarse.at(box, PackedStencil::words * n),
                slope = slopes.at(box, ProlongationSlopes::words * n)](int i, int j, int k) {
            const Index parent(i, j, k);
            const Family family = Family::of(parent, coarsening, children_in_x);
            StencilEntries joined{};
            const int x = join(stencil, family, 0, joined);
            const int y = join(stencil, family, 1, joined);
            const int z = join(stencil, family, 2, joined);
            joined.mass = family.sum_across(0, [&](Index at) {
                return stencil.mass(at) + family.second[0] * stencil.mass(at + Index(family.span.x, 0, 0));
            });
            PackedStencil::store(to, parent, joined);
            slope(parent, 0) = x;
            slope(parent, 1) = y;
            slope(parent, 2) = z;
        };
    }
};

// What flows into a coarse point is all that flows into its children from outside it.
struct CoarsenInflows {
    Coarsening coarsening;
    Views<const int> fine;
    Views<int> coarse;

    ASHLAR_INLINE auto bind(int box, int axis) const {
        return [this, inflows = PackedInflows{fine[box]}, to = coarse[box], axis](int i, int j, int k) {
            const Family family = Family::of({i, j, k}, coarsening, coarsening.halved.x + 1);
            const Index last = lesser(family.span, coarsening.domain.hi - family.first) * Index::unit(axis);
            const float low = family.sum_across(axis, [&](Index at) { return inflows.from(axis, 0, at); });
            const float high = family.sum_across(axis, [&](Index at) { return inflows.from(axis, 1, at + last); });
            const bool leads_back_here = coarsening.domain.extent()[axis] <= family.span[axis] + 1;
            to(i, j, k, axis) = leads_back_here ? 0 : word_of(low, high);
        };
    }
};

// A field on the coarser grid, with its ghosts, from what `set_parents(views)` gives the parents of each box.
template <class SetParents>
Field<int> on_coarser_grid(const Grid& grid, int components, const SetParents& set_parents) {
    Field<int> coarse(grid.coarser, {.name = "multigrid.stencil", .components = components, .ghosts = cycle_ghosts});
    if (grid.up) {
        const Buffer<int> parents(coarse.runtime(), grid.parents, components, "coarse stencil");
        set_parents(parents.views);
        grid.down->run<int>("multigrid: gather", {parents.views.read_only()}, coarse.views(coarse.ghosts()));
    } else {
        set_parents(coarse.views(0));
        exchange_ghosts(coarse);
    }
    return coarse;
}

}  // namespace

Field<int> coarsen(const Grid& grid, const Field<int>& stencil, const Views<int>& slopes) {
    return on_coarser_grid(grid, stencil.components(), [&](const Views<int>& parents) {
        with_children_in_x(grid.coarsening, [&]<class Count>(Count count) {
            launch("multigrid: coarsen", grid.parent_points, stencil.components() / PackedStencil::words,
                   Coarsen<Count>{grid.coarsening, count, stencil.views(stencil.ghosts()), parents, slopes});
        });
    });
}

Field<int> coarsen_inflows(const Grid& grid, const Field<int>& inflows) {
    return on_coarser_grid(grid, PackedInflows::words, [&](const Views<int>& parents) {
        launch("multigrid: coarsen", grid.parent_points, PackedInflows::words,
               CoarsenInflows{grid.coarsening, inflows.views(inflows.ghosts()), parents});
    });
}

}  // namespace ashlar::detail::inline multigrid
