#include "ashlar/multigrid/coarse_network.hpp"

#include "ashlar/device/launch.hpp"

namespace ashlar::detail {
namespace {

// The resistance of half an inner link, in units of the one that it leads to. A poor conductor within a point may
// count for only so much: the correction of a good one beside it would otherwise be far too large.
ASHLAR_INLINE float half_of(float inner, float outer) {
    constexpr float most = 10;
    return choose(outer < most * inner, outer, most * inner) / (2 * inner + choose(inner > 0, 0.0F, 1.0F));
}

// The children of one coarse point. One that an axis does not have, or that lies past the domain, has no weight.
struct Family {
    Index first;
    Index span;
    float second[3];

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

    // Conductances in series along the axis, from the middle of one pair to the middle of the next or to ground.
    // Returns the slopes.
    ASHLAR_INLINE int join(const Network& network, const Family& family, int axis, Conductances& joined) const {
        const Index step = Index::unit(axis);
        const auto links = [&](int by) {
            return family.sum_across(axis, [&](Index at) { return network.link(axis, at + by * step); });
        };
        const auto grounds = [&](int by) {
            return family.sum_across(axis, [&](Index at) { return network.ground(axis, at + by * step); });
        };
        const int extent = coarsening.domain.extent()[axis];
        const float is_pair = family.second[axis];
        const bool follows_single = (family.first[axis] == coarsening.domain.lo[axis]) & (extent % 2 == 1);
        const float behind = choose(follows_single, 0.0F, float(family.span[axis])) * links(-1);
        const float low_face = links(0);
        const float inner = is_pair * links(family.span[axis]);
        const float link = low_face / (1 + half_of(inner, low_face) + half_of(behind, low_face));
        joined.link[axis] = choose(extent > family.span[axis] + 1, link, 0.0F);  // or else it leads back here

        const auto side = [&](int n, float face, float ground) {
            const float to_face = half_of(inner, face);
            const float to_ground = half_of(inner, ground);
            joined.ground[axis] += ground / (1 + to_ground);
            return ProlongationSlopes::side_bytes(n, to_face / (1 + 2 * to_face), to_ground / (1 + to_ground));
        };
        const int low = side(0, low_face, grounds(0));
        return low | side(1, links(2 * family.span[axis]), is_pair * grounds(family.span[axis]));
    }

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [this, network = Network{fine[box]}, to = coarse[box], slope = slopes[box]](int i, int j, int k) {
            const Index parent(i, j, k);
            const Index span = coarsening.halved.with(0, children_in_x - 1);
            const Index first = coarsening.domain.lo + parent * (span + 1);
            const Index has_second = lesser(span, coarsening.domain.hi - first);
            const Family family{first, span, {float(has_second.x), float(has_second.y), float(has_second.z)}};
            Conductances joined{};
            const int x = join(network, family, 0, joined);
            const int y = join(network, family, 1, joined);
            const int z = join(network, family, 2, joined);
            joined.mass = family.sum_across(0, [&](Index at) {
                return network.mass(at) + family.second[0] * network.mass(at + Index(span.x, 0, 0));
            });
            Network::store(to, parent, joined);
            slope(parent, 0) = x;
            slope(parent, 1) = y;
            slope(parent, 2) = z;
        };
    }
};

}  // namespace

Field<int> coarsen(const Grid& grid, const Field<int>& network, const Views<int>& slopes) {
    const Buffer<int> parents(network.runtime(), grid.parents, Network::words, "coarse network");
    with_children_in_x(grid.coarsening, [&]<class Count>(Count count) {
        launch("multigrid: coarsen", grid.parent_points, 1,
               Coarsen<Count>{grid.coarsening, count, network.views(network.ghosts()), parents.views, slopes});
    });
    Field<int> coarse(grid.coarser,
                      {.name = "multigrid.network", .components = Network::words, .ghosts = cycle_ghosts});
    grid.down.run<int>("multigrid: gather", {parents.views.read_only()}, coarse.views(coarse.ghosts()));
    return coarse;
}

}  // namespace ashlar::detail
