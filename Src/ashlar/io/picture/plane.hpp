#pragma once

#include <cmath>
#include <optional>

#include "ashlar/geometry/geometry.hpp"

namespace ashlar::detail::inline io {

/// How two axes of a mesh lie in a picture. A radius and an angle make a disc, or a part of one. Any other two run
/// straight across and up. A spot is a Point with those two distances.
struct Plane {
    enum class Kind : std::uint8_t {
        straight,
        from_above,  ///< phi turns from the right
        meridian     ///< theta turns from the top
    };
    struct Bounds {
        Point lo;
        Point hi;
    };

    Index axes;  ///< the mesh's two, and then the normal
    Kind kind;
    Bounds bounds{};  ///< of the spots that are shown

    static Plane normal_to(const Geometry& geometry, int normal);

    ASHLAR_INLINE Point spot(double first, double second) const {
        if (kind == Kind::straight) return {first, second, 0};
        const double along = first * std::cos(second);
        const double aside = first * std::sin(second);
        return kind == Kind::from_above ? Point{along, aside, 0} : Point{aside, along, 0};
    }
    ASHLAR_INLINE bool shows(Point at) const {
        return at.x >= bounds.lo.x && at.x <= bounds.hi.x && at.y >= bounds.lo.y && at.y <= bounds.hi.y;
    }
    /// The nearest in a picture that has `size` pixels.
    ASHLAR_INLINE Index pixel_at(Point at, Index size) const {
        const auto along = [&](int way) {
            const double place = (at[way] - bounds.lo[way]) / (bounds.hi[way] - bounds.lo[way]) * size[way];
            return int(greater(0.0, lesser(place, size[way] - 1.0)));
        };
        return {along(0), along(1), 0};
    }
    /// Of the spots of the positions between two corners.
    [[nodiscard]] Bounds bounds_between(Point lo, Point hi) const;
    /// On a disc: the radius and the angle at a spot, if that is in the domain.
    [[nodiscard]] std::optional<Point> polar(const Geometry& geometry, Point at) const;
    /// For way 0, which is across, or way 1.
    [[nodiscard]] const char* name(const Geometry& geometry, int way) const;
};

}  // namespace ashlar::detail::inline io
