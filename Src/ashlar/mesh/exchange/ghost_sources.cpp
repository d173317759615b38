#include "ashlar/mesh/exchange/ghost_sources.hpp"

namespace ashlar::detail::inline mesh {

namespace {

using From = GhostSource::From;
using Kind = Boundary::Kind;

// One axis between its two walls.
struct Line {
    WallRule low;
    WallRule high;
    int first;
    int last;
    int nodal;
    const Geometry& geometry;
    int axis;

    // In the axis's own coordinate.
    [[nodiscard]] double distance_between(int ghost, int mirror) const {
        if (!geometry.is_graded(axis)) return std::abs(mirror - ghost) * geometry.flattened().spacing()[axis];
        return std::abs(geometry.host_coordinate(axis, mirror, {nodal}) -
                        geometry.host_coordinate(axis, ghost, {nodal}));
    }

    // A ghost layer wider than the domain is mirrored onto the far side's ghosts, and so back and forth.
    [[nodiscard]] GhostSource source_of(int ghost) const {
        double weight = 1;
        double offset = 0;
        for (int at = ghost;;) {
            if (at >= first && at <= last) return {.at = at, .weight = weight, .offset = offset};
            const auto [kind, condition] = at > last ? high : low;
            const int edge = at > last ? last : first;
            const int inwards = at > last ? -1 : 1;
            if (kind == Kind::fixed) return {.from = From::nothing, .offset = offset + weight * condition.value};
            if (kind == Kind::linear && last > first)
                return {From::line, edge, inwards, (edge - at) * inwards, weight, offset};
            if (kind == Kind::linear || kind == Kind::constant) return {.at = edge, .weight = weight, .offset = offset};
            if (kind != Kind::condition)
                return {
                    .from = at == ghost ? From::itself : From::stored, .at = at, .weight = weight, .offset = offset};

            const int mirror = 2 * edge - at - inwards * (1 - nodal);
            const double distance = distance_between(at, mirror);
            offset += weight * condition.offset(distance);
            weight *= condition.mirror_weight(distance);
            at = mirror;
        }
    }
};

}  // namespace

std::vector<GhostSource> ghost_sources(const Geometry& geometry, Centring centring, std::span<const WallRule> rules,
                                       int depth) {
    const Box inside = centring.points(geometry.domain());
    std::vector<GhostSource> sources(rules.size() * depth);
    for (std::size_t low = 0; low < rules.size(); low += 2) {
        const int axis = int(low / 2 % 3);
        if (!geometry.has_walls(axis)) continue;
        const Line line{rules[low], rules[low + 1], inside.lo[axis], inside.hi[axis], centring.nodal[axis], geometry,
                        axis};
        for (int layer = 0; layer < depth; ++layer) {
            sources[low * depth + layer] = line.source_of(line.first - 1 - layer);
            sources[(low + 1) * depth + layer] = line.source_of(line.last + 1 + layer);
        }
    }
    return sources;
}

}  // namespace ashlar::detail::inline mesh
