#pragma once

#include <cmath>

#include "ashlar/geometry/geometry.hpp"

namespace ashlar {

/// Where a particle is, and its velocity along the directions of the axes there.
struct Motion {
    Point position;
    Point velocity;
};

/// After the time `dt` along a straight line, in any coordinates. On a curved mesh the velocity's components turn too,
/// which keeps the angular momentum, and a particle passes the axis as it would in space.
ASHLAR_INLINE Motion free_flight(const Geometry& geometry, Motion start, double dt) {
    const Point x = start.position;
    const Point v = start.velocity;
    if (geometry.coordinates() == Coordinates::cartesian) return {x + dt * v, v};

    // The distance from the axis, the height along it, and their rates.
    const bool is_spherical = geometry.coordinates() == Coordinates::spherical;
    const bool has_theta = is_spherical && geometry.dimensions() > 1;
    const double sine = has_theta ? std::sin(x.y) : 1;
    const double cosine = has_theta ? std::cos(x.y) : 0;
    const double outwards = is_spherical ? v.x * sine + v.y * cosine : v.x;
    const double upwards = is_spherical ? v.x * cosine - v.y * sine : v.y;
    const double height = (is_spherical ? x.x * cosine : x.y) + dt * upwards;
    const double ahead = x.x * sine + dt * outwards;
    const double aside = dt * v.z;

    // Turns (a, b) so that its first component lies along (along_a, along_b), whose length is `length`.
    const auto turned = [](double a, double b, double along_a, double along_b, double length) {
        return length > 0 ? Point{(a * along_a + b * along_b) / length, (b * along_a - a * along_b) / length}
                          : Point{a, b};
    };
    const double distance = std::sqrt(square(ahead) + square(aside));
    const Point level = turned(outwards, v.z, ahead, aside, distance);
    const double phi = geometry.dimensions() == 3 ? x.z + std::atan2(aside, ahead) : x.z;
    if (!is_spherical) return {{distance, height, phi}, {level.x, upwards, level.y}};

    const double radius = std::sqrt(square(distance) + square(height));
    const Point meridian = turned(upwards, level.x, height, distance, radius);
    return {{radius, has_theta ? std::atan2(distance, height) : x.y, phi}, {meridian.x, meridian.y, level.y}};
}

}  // namespace ashlar
