#include "ashlar/particles/body/impacts.hpp"

#include <algorithm>

#include "ashlar/base/numerics/magnitude.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/no_unroll.hpp"
#include "ashlar/bodies/cutting/body_cutter.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/device/launch/per_thread.hpp"
#include "ashlar/mesh/kernel/wall_of_cell.hpp"
#include "ashlar/particles/body/domain_images.hpp"
#include "ashlar/particles/storage/population.hpp"

namespace ashlar::detail::inline particles {
namespace {

// One that is caught in a crack stays where it was.
constexpr int most_bounces = 100;

// What is left of a particle's way. It may lie beyond the sides of the domain.
struct Flight {
    Point from;
    Point to;
    int particle;
    int bounces;
};

struct FlightCounts {
    int listed;
    int too_long;
};

struct KeepPositions {
    ParticleArrays arrays;
    Point* positions;

    ASHLAR_INLINE void operator()(std::int64_t n) const { positions[n] = arrays.position(n); }
};

// Passes over the short ways that keep a cell's distance from any tile of the body.
struct ListFlights {
    ParticleArrays arrays;
    const Point* before;
    CutCells cuts;
    Point origin;  // the centre of the cell of index 0
    Point inverse_widths;
    FlightCounts* counts;
    Flight* flights;  // null while they are only counted

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        const Point from = before[n];
        const Point to = arrays.position(n);
        if (arrays.boxes[n] < 0 || !is_finite(to.x) || !is_finite(to.y) || !is_finite(to.z)) return;
        const Point cells = magnitudes(times(to - from, inverse_widths));
        const double longest = greater(cells.x, greater(cells.y, cells.z));
        if (longest > longest_traced_move) {
            counts->too_long = 1;
            return arrays.set_position(n, from);
        }
        const Point lo = times(lowest(from, to) - origin, inverse_widths) - Point{0.5, 0.5, 0.5};
        const Point hi = times(highest(from, to) - origin, inverse_widths) + Point{1.5, 1.5, 1.5};
        const CutCells near = per_thread(cuts);
        bool is_clear = longest <= 2;
        ASHLAR_NO_UNROLL
        for (int number = 0; number < 8; ++number) {
            const Index corner = corner_of(number);
            const auto along = [&](int axis) { return int(std::floor(corner[axis] != 0 ? hi[axis] : lo[axis])); };
            is_clear = is_clear && near.is_in_whole_tile({along(0), along(1), along(2)});
        }
        if (is_clear || longest == 0) return;
        const int place = add_atomically(counts->listed, 1);
        if (flights != nullptr) flights[place] = {from, to, int(n), 0};
    }
};

// The next piece of a flight: within one image of the domain, and no longer than a cell, for which a function's thin
// parts are found.
struct Pieces {
    DomainImages images;
    double longest;

    struct Piece {
        Point end;
        bool is_last;
        DomainImages::Image image;
    };
    ASHLAR_INLINE Piece next(const Flight& flight) const {
        const Point way = flight.to - flight.from;
        const double share = lesser(images.share_to_side(flight.from, way), longest / greater(length_of(way), 1e-100));
        const Point end = share < 1 ? flight.from + share * way : flight.to;
        return {end, share >= 1, images.image_at(0.5 * (flight.from + end))};
    }
};

struct AimFlights {
    Pieces pieces;
    const Flight* flights;
    Ray* rays;
    Hit* hits;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        const Pieces::Piece piece = pieces.next(flights[n]);
        rays[n] = {piece.image.in_domain(flights[n].from), piece.image.in_domain(piece.end)};
        hits[n] = {piece.image.exists ? 0 : Hit::miss, {}, 0};
    }
};

struct LandFlights {
    ParticleArrays arrays;
    Pieces pieces;
    const Flight* flights;
    const Hit* hits;
    const Point* before;
    const WallAction* actions;  // by body
    const Index* vectors;       // the numbers of their attributes, or -1
    int vector_count;
    double skin;  // how far a particle keeps from the wall, so that rounding does not put it inside
    FlightCounts* counts;
    Flight* next;

    ASHLAR_INLINE void reflect_vectors(int particle, Point normal) const {
        for (int vector = 0; vector < vector_count; ++vector) {
            double along_normal = 0;
            ASHLAR_NO_UNROLL
            for (int turn = 0; turn < 6; ++turn) {
                const int number = vectors[vector][turn % 3];
                if (number < 0) continue;
                const AttributeArray& array = arrays.attributes[number];
                auto* const wide = static_cast<double*>(array.data);
                auto* const narrow = static_cast<float*>(array.data);
                const bool is_wide = array.type == ValueType::float64;
                const double value = is_wide ? wide[particle] : narrow[particle];
                if (turn < 3)
                    along_normal += value * normal[turn];
                else if (is_wide)
                    wide[particle] = value - 2 * along_normal * normal[turn - 3];
                else
                    narrow[particle] = float(value - 2 * along_normal * normal[turn - 3]);
            }
        }
    }

    ASHLAR_INLINE Flight reflected(const Flight& flight, Point way, double share, Point normal) const {
        // A sharp edge may have no normal that faces the particle.
        if (!(inner(normal, way) < 0)) normal = -1 * direction_of(way);
        reflect_vectors(flight.particle, normal);
        const Point contact = flight.from + share * way;
        // It is traced to the very position that will be stored.
        arrays.set_position(flight.particle, flight.to - 2 * inner(flight.to - contact, normal) * normal);
        return {flight.from + greater(share - skin / greater(-inner(normal, way), skin), 0.0) * way,
                arrays.position(flight.particle), flight.particle, flight.bounces + 1};
    }

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        Flight flight = flights[n];
        const Pieces::Piece piece = per_thread(pieces).next(flight);
        const Hit hit = hits[n];
        const Point way = piece.end - flight.from;
        if (hit.share > 1) {
            if (piece.is_last || !piece.image.exists) return;
            flight.from = piece.end;
        } else if (actions[hit.body] == WallAction::absorb) {
            arrays.boxes[flight.particle] = absorbed;
            return arrays.set_position(flight.particle, piece.image.in_domain(flight.from + hit.share * way));
        } else if (flight.bounces == most_bounces) {
            return arrays.set_position(flight.particle, before[flight.particle]);
        } else {
            flight = reflected(flight, way, hit.share, direction_of(times(hit.normal, piece.image.sign)));
        }
        next[add_atomically(counts->listed, 1)] = flight;
    }
};

// Its two passes lie on either side of a trace, of rays with no length.
struct FindThoseWithin {
    ParticleArrays arrays;
    DomainImages images;
    int first;
    Ray* rays;  // null in the second
    Hit* hits;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        if (rays == nullptr) {
            if (hits[n].share <= 1) arrays.boxes[first + n] = removed;
            return;
        }
        const Point at = arrays.position(first + n);
        const bool is_sound = is_finite(at.x) && is_finite(at.y) && is_finite(at.z);
        const DomainImages::Image image = images.image_at(is_sound ? at : Point{});
        rays[n] = {image.in_domain(is_sound ? at : Point{}), image.in_domain(is_sound ? at : Point{})};
        hits[n] = {is_sound && image.exists ? 0 : Hit::miss, {}, 0};
    }
};

std::vector<WallAction> actions_by_body(const ParticleWalls& walls) {
    std::vector<WallAction> actions(Body::most_numbers);
    for (int body = 0; body < Body::most_numbers; ++body) actions[body] = walls.at_body(body);
    return actions;
}

}  // namespace

std::vector<Index> reflected_vectors(const Population& all) {
    const std::vector<WallAction> actions = actions_by_body(all.spec.walls);
    if (std::ranges::count(actions, WallAction::unset) > 0)
        fail(
            "species '{}' has no action for bodies in general; give its `walls` one with on_body(action), "
            "which the actions for single numbers then override",
            all.spec.name);
    std::vector<Index> vectors;
    if (std::ranges::count(actions, WallAction::reflect) == 0) return vectors;
    Index counts = 0;
    for (int number = 0; number < std::ssize(all.attributes); ++number) {
        const AttributeSpec& attribute = all.attributes[number];
        const int axis = attribute.along.axis;
        if (axis < 0 || axis >= all.hierarchy.coarsest_geometry().dimensions()) continue;
        if (attribute.type == ValueType::int32)
            fail("a body cannot reflect species '{}', whose vector '{}' is of integers", all.spec.name, attribute.name);
        if (counts[axis] == std::ssize(vectors)) vectors.emplace_back(-1);
        vectors[counts[axis]] = vectors[counts[axis]].with(axis, number);
        counts = counts + Index::unit(axis);
    }
    if (counts != counts.x * all.hierarchy.coarsest_geometry().active())
        fail(
            "a body cannot reflect species '{}', whose attributes along the axes number {} and so make no whole "
            "vectors; give each vector one for each axis",
            all.spec.name, to_string(counts));
    return vectors;
}

DeviceArray<Point> positions_of(const Store& store) {
    DeviceArray<Point> positions(store.runtime(), store.count());
    launch_indices("particles: keep positions", store.runtime(), store.count(),
                   KeepPositions{store.arrays(), positions.data()});
    return positions;
}

bool meet_body(Population& all, int level, const DeviceArray<Point>& before) {
    const char* label = "particles: meet the body";
    const Runtime& runtime = all.runtime();
    const Layout& layout = all.hierarchy[level].layout;
    const Geometry& geometry = layout.geometry();
    const Store& store = all.levels[level]->store;
    const CutPlaces places = CutPlaces::of(layout);
    const Point inverse_widths = times(geometry.flattened().inverse_spacing(), as_point(geometry.active()));

    DeviceArray<FlightCounts> counts(runtime, 1);
    const auto list = [&](Flight* flights) {
        counts.set_to_zero();
        launch_indices(label, runtime, store.count(),
                       ListFlights{store.arrays(), before.data(), layout.cut_cells(), places.origin, inverse_widths,
                                   counts.data(), flights});
    };
    list(nullptr);
    auto [left, too_long] = counts.to_host().front();
    if (left == 0) return too_long == 0;
    DeviceArray<Flight> flights(runtime, left);
    list(flights.data());

    const DeviceArray<WallAction> actions(runtime, actions_by_body(all.spec.walls));
    const DeviceArray<Index> vectors(runtime, reflected_vectors(all));
    const Pieces pieces{DomainImages::of(geometry, all.spec.walls),
                        1 / greater(inverse_widths.x, greater(inverse_widths.y, inverse_widths.z))};
    const double skin = 1e-12 * length_of(highest(magnitudes(geometry.lo()), magnitudes(geometry.hi())));
    DeviceArray<Flight> next(runtime, left);
    DeviceArray<Ray> rays(runtime, left);
    DeviceArray<Hit> hits(runtime, left);
    for (; left > 0; left = counts.to_host().front().listed) {
        launch_indices(label, runtime, left, AimFlights{pieces, flights.data(), rays.data(), hits.data()});
        shape_of(all.hierarchy)->trace(runtime, {}, {rays.data(), left, true, true}, hits.data());
        counts.set_to_zero();
        launch_indices(label, runtime, left,
                       LandFlights{store.arrays(), pieces, flights.data(), hits.data(), before.data(), actions.data(),
                                   vectors.data(), int(vectors.size()), skin, counts.data(), next.data()});
        std::swap(flights, next);
    }
    return too_long == 0;
}

void remove_within_body(Population& all, int level, int first) {
    if (all.hierarchy.cutter() == nullptr) return;
    const char* label = "particles: meet the body";
    const Store& store = all.levels[level]->store;
    const int count = store.count() - first;
    const DomainImages images = DomainImages::of(all.hierarchy.coarsest_geometry(), all.spec.walls);
    DeviceArray<Ray> rays(all.runtime(), count);
    DeviceArray<Hit> hits(all.runtime(), count);
    launch_indices(label, all.runtime(), count,
                   FindThoseWithin{store.arrays(), images, first, rays.data(), hits.data()});
    shape_of(all.hierarchy)->trace(all.runtime(), {}, {rays.data(), count, false}, hits.data());
    launch_indices(label, all.runtime(), count, FindThoseWithin{store.arrays(), images, first, nullptr, hits.data()});
}

}  // namespace ashlar::detail::inline particles
