#include "ashlar/geometry/axes/crossing.hpp"

#include <cmath>

namespace ashlar::detail::inline geometry {
namespace {

bool leads_elsewhere(const Geometry& geometry, int axis, bool is_high) {
    return geometry.is_singular(axis, is_high) && FarSide::of(geometry, axis).is_elsewhere();
}

// Follows `before` with a mirror along `axis`, about half of `twice`.
void mirror(Crossing& before, int axis, int twice) {
    before.sign = before.sign.with(axis, -before.sign[axis]);
    before.offset = before.offset.with(axis, twice - before.offset[axis]);
}

}  // namespace

// A periodic sector repeats around the axis. If it does so an even number of times, the far side is its own image.
FarSide FarSide::of(const Geometry& geometry, int axis) {
    const double repeats = 2 * pi / (geometry.hi().z - geometry.lo().z);
    const bool is_odd = geometry.periodic().z != 0 && std::abs(std::remainder(repeats - 1, 2)) < 1e-9;
    if (geometry.coordinates() == Coordinates::cylindrical) return {is_odd, false, {1, 0, 1}};
    if (axis == 1) return {is_odd, false, {0, 1, 1}};
    const bool has_both_poles = geometry.is_singular(1, false) && geometry.is_singular(1, true);
    return has_both_poles ? FarSide{is_odd, true, {1, 0, 1}} : FarSide{false, false, 1};
}

bool has_crossings(const Geometry& geometry) {
    return leads_elsewhere(geometry, 0, false) || leads_elsewhere(geometry, 1, false) ||
           leads_elsewhere(geometry, 1, true);
}

std::vector<Crossing> crossings_of(const Geometry& geometry, const Box& points, Centring centring) {
    if (!has_crossings(geometry)) return {};
    const Box inside = centring.points(geometry.domain());
    const int half_turn = geometry.domain().extent().z / 2;
    std::vector<Crossing> parts{{points, 1, 0, 0}};  // the first is what has crossed nothing
    for (const auto& [axis, is_high] : {std::pair{1, false}, {1, true}, {0, false}}) {
        if (!leads_elsewhere(geometry, axis, is_high)) continue;
        const FarSide far = FarSide::of(geometry, axis);
        const int edge = (is_high ? inside.hi : inside.lo)[axis];
        for (std::size_t n = 0, count = parts.size(); n < count; ++n) {
            Crossing beyond = parts[n];
            const int lo = beyond.points.lo[axis];
            const int hi = beyond.points.hi[axis];
            beyond.points = is_high ? beyond.points.with(axis, greater(lo, edge + 1), hi)
                                    : beyond.points.with(axis, lo, lesser(hi, edge - 1));
            if (beyond.points.empty()) continue;
            parts[n].points = is_high ? parts[n].points.with(axis, lo, lesser(hi, edge))
                                      : parts[n].points.with(axis, greater(lo, edge), hi);
            mirror(beyond, axis, 2 * edge + (is_high ? 1 : -1) * (1 - centring.nodal[axis]));
            if (far.is_upside_down) mirror(beyond, 1, inside.lo.y + inside.hi.y);
            if (far.is_half_turned) beyond.offset.z = half_turn - beyond.offset.z;
            beyond.reversed = beyond.reversed + far.reversed - 2 * beyond.reversed * far.reversed;
            parts.push_back(beyond);
        }
    }

    // The second half of the circle turns backwards, so that no image is further from the domain than a ghost.
    std::vector<Crossing> all;
    const int middle = inside.lo.z + half_turn;
    for (std::size_t n = 1; n < parts.size(); ++n) {
        Crossing first = parts[n];
        Crossing second = first;
        first.points.hi.z = lesser(first.points.hi.z, middle - 1);
        second.points.lo.z = greater(second.points.lo.z, middle);
        second.offset.z = -second.offset.z;
        for (const Crossing& half : first.offset.z != 0 ? std::vector{first, second} : std::vector{parts[n]})
            if (!half.points.empty()) all.push_back(half);
    }
    return all;
}

}  // namespace ashlar::detail::inline geometry
