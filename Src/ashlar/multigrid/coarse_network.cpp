#include "ashlar/multigrid/coarse_network.hpp"

#include "ashlar/device/launch.hpp"

namespace ashlar::detail {
namespace {

// Conductances along one axis, summed over the lines of children that run through a coarse point.
struct Bundle {
    float behind = 0;  // within the lower neighbour
    float face[2] = {0, 0};
    float inner = 0;
    float ground[2] = {0, 0};
};

// The resistance of half an inner link, in units of the one that it leads to. A poor conductor within a point may
// count for only so much: the correction of a good one beside it would otherwise be far too large.
ASHLAR_INLINE float half_of(float inner, float outer) {
    constexpr float most = 10;
    return choose(inner > 0, lesser(outer, most * inner), 0.0F) / choose(inner > 0, 2 * inner, 1.0F);
}

struct Coarsen {
    Coarsening coarsening;
    Views<const int> fine;
    Views<int> coarse;
    Views<int> slopes;

    template <int Axis>
    ASHLAR_INLINE Bundle bundle(const Network& network, const Box& children) const {
        const Index step = Index::unit(Axis);
        const Box& domain = coarsening.domain;
        const float is_pair = float(children.extent()[Axis] - 1);
        const bool behind_is_single = children.lo[Axis] == domain.lo[Axis] && domain.extent()[Axis] % 2 == 1;
        const float behind_is_pair = behind_is_single ? 0 : float(coarsening.halved[Axis]);
        Bundle sum;
        const Box firsts = children.with(Axis, children.lo[Axis], children.lo[Axis]);
        for (int k = firsts.lo.z; k <= firsts.hi.z; ++k) {
            for (int j = firsts.lo.y; j <= firsts.hi.y; ++j) {
                for (int i = firsts.lo.x; i <= firsts.hi.x; ++i) {
                    const Index first(i, j, k);
                    const Index last = first.with(Axis, children.hi[Axis]);
                    sum.behind += behind_is_pair * network.link(Axis, first - step);
                    sum.face[0] += network.link(Axis, first);
                    sum.inner += is_pair * network.link(Axis, last);
                    sum.face[1] += network.link(Axis, last + step);
                    sum.ground[0] += network.ground(Axis, first);
                    sum.ground[1] += is_pair * network.ground(Axis, last);
                }
            }
        }
        return sum;
    }

    // Conductances in series along the axis, from the middle of one pair to the middle of the next or to ground.
    template <int Axis>
    ASHLAR_INLINE int join(const Network& network, const Box& children, Conductances& joined) const {
        const Bundle sum = bundle<Axis>(network, children);
        const bool links_to_itself = children.extent()[Axis] == coarsening.domain.extent()[Axis];
        joined.link[Axis] = links_to_itself ? 0
                                            : sum.face[0] / (1 + half_of(sum.inner, sum.face[0]) +
                                                             half_of(sum.behind, sum.face[0]));
        const auto side = [&](int n) {
            const float to_face = half_of(sum.inner, sum.face[n]);
            const float to_ground = half_of(sum.inner, sum.ground[n]);
            joined.ground[Axis] += sum.ground[n] / (1 + to_ground);
            return Slopes::side_bytes(n, to_face / (1 + 2 * to_face), to_ground / (1 + to_ground));
        };
        const int low = side(0);
        return low | side(1);
    }

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [this, network = Network{fine[box]}, to = coarse[box], slope = slopes[box]](int i, int j, int k) {
            const Index parent(i, j, k);
            const Box children = coarsening.children({parent, parent}) & coarsening.domain;
            Conductances joined{};
            slope(parent, 0) = join<0>(network, children, joined);
            slope(parent, 1) = join<1>(network, children, joined);
            slope(parent, 2) = join<2>(network, children, joined);
            for (int z = children.lo.z; z <= children.hi.z; ++z)
                for (int y = children.lo.y; y <= children.hi.y; ++y)
                    for (int x = children.lo.x; x <= children.hi.x; ++x) joined.mass += network.mass({x, y, z});
            Network::store(to, parent, joined);
        };
    }
};

}  // namespace

Field<int> coarsen(const Grid& grid, const Field<int>& network, const Views<int>& slopes) {
    const Buffer<int> parents(network.runtime(), grid.parents, Network::words, "coarse network");
    launch("multigrid: coarsen", grid.parent_points, 1,
           Coarsen{grid.coarsening, network.views(network.ghosts()), parents.views, slopes});
    Field<int> coarse(grid.coarser, {.name = "multigrid.network", .components = Network::words, .ghosts = cycle_ghosts});
    grid.down.run<int>("multigrid: gather", {parents.views.read_only()}, coarse.views(coarse.ghosts()));
    return coarse;
}

}  // namespace ashlar::detail
