#include "ashlar/io/picture/plane.hpp"

namespace ashlar::detail::inline io {

Plane Plane::normal_to(const Geometry& geometry, int normal) {
    const Index axes(normal == 0 ? 1 : 0, normal == 2 ? 1 : 2, normal);
    const bool is_disc = axes.x == 0 && axes.y < geometry.dimensions() && is_angle(geometry.coordinates(), axes.y);
    Plane plane{axes, !is_disc ? Kind::straight : axes.y == 2 ? Kind::from_above : Kind::meridian};
    plane.bounds = plane.bounds_between(geometry.lo(), geometry.hi());
    return plane;
}

Plane::Bounds Plane::bounds_between(Point lo, Point hi) const {
    Bounds found{spot(lo[axes.x], lo[axes.y]), spot(lo[axes.x], lo[axes.y])};
    const auto include = [&](Point at) {
        found = {{lesser(found.lo.x, at.x), lesser(found.lo.y, at.y), 0},
                 {greater(found.hi.x, at.x), greater(found.hi.y, at.y), 0}};
    };
    for (const double first : {lo[axes.x], hi[axes.x]})
        for (const double second : {lo[axes.y], hi[axes.y]}) include(spot(first, second));
    // An arc reaches furthest at the quarters of a turn.
    for (int quarter = 0; kind != Kind::straight && quarter < 4; ++quarter) {
        const double angle = (std::ceil(lo[axes.y] / (pi / 2)) + quarter) * (pi / 2);
        if (angle < hi[axes.y]) include(spot(hi.x, angle));
    }
    return found;
}

std::optional<Point> Plane::polar(const Geometry& geometry, Point at) const {
    const double radius = std::hypot(at.x, at.y);
    double angle = kind == Kind::from_above ? std::atan2(at.y, at.x) : std::atan2(at.x, at.y);
    angle -= 2 * pi * std::floor((angle - geometry.lo()[axes.y]) / (2 * pi));
    if (radius < geometry.lo().x || radius > geometry.hi().x || angle > geometry.hi()[axes.y]) return std::nullopt;
    return Point{radius, angle, 0};
}

const char* Plane::name(const Geometry& geometry, int way) const {
    if (kind == Kind::straight) return name_of_axis(geometry.coordinates(), axes[way]);
    // A meridian may be at any phi, and a slice at one theta is a cone that is shown flat, so neither has x or y.
    if (kind == Kind::meridian) return way == 0 ? "r sin(theta)" : "z";
    if (geometry.coordinates() == Coordinates::spherical) return way == 0 ? "r cos(phi)" : "r sin(phi)";
    return way == 0 ? "x" : "y";
}

}  // namespace ashlar::detail::inline io
