#pragma once

// What the built-in boundaries make of each layer of ghosts. It is the same all along a wall, so the host works it out
// once, and a kernel only looks it up.

#include <span>
#include <vector>

#include "ashlar/geometry/centring.hpp"
#include "ashlar/geometry/geometry.hpp"
#include "ashlar/mesh/boundary.hpp"

namespace ashlar::detail::inline mesh {

/// The boundary of one component on one side.
struct WallRule {
    Boundary::Kind kind;
    WallCondition condition;

    friend bool operator==(const WallRule& x, const WallRule& y) {
        return x.kind == y.kind && x.condition.a == y.condition.a && x.condition.b == y.condition.b &&
               x.condition.value == y.condition.value;
    }
};

/// A ghost is `offset + weight * value`, where the value comes from the same line across the wall.
struct GhostSource {
    enum class From : std::uint8_t {
        itself,   ///< the ghost is not written
        nothing,  ///< the value is zero
        point,    ///< the one `at` that index
        stored,   ///< the same, where that is a ghost which is not written
        line,     ///< through that point and the next one inwards, `steps` outwards from the first
    };

    From from = From::point;
    int at = 0;
    int inwards = 0;
    int steps = 0;
    double weight = 1;
    double offset = 0;
};

/// For each of `rules`, which are six to a component in the order of `Side::number`, the sources of `depth` layers from
/// the wall outwards.
std::vector<GhostSource> ghost_sources(const Geometry& geometry, Centring centring, std::span<const WallRule> rules,
                                       int depth);

}  // namespace ashlar::detail::inline mesh
