#pragma once

#include <memory>
#include <string>

#include "ashlar/device/runtime.hpp"
#include "ashlar/geometry/point.hpp"

namespace ashlar {

class Formula;
namespace detail::inline bodies {
class BodyShape;
}

/// A solid, which `embed` puts into a mesh. A cheap handle.
///
///     const Body bolt = Body::sphere({0, 0, 0}, 0.2) | Body::box({0, -0.1, -0.1}, {0.5, 0.1, 0.1});
///
/// A 2D mesh is cut by its section at z = 0. On an r-z mesh, x is r and y is z. Each call throws if a number is not
/// finite, a size is not positive or a direction is zero, and if it is given no body where it needs one.
class Body {
public:
    /// No body. Its union with another is that other one.
    Body() = default;

    static Body sphere(Point centre, double radius);
    /// With no ends.
    static Body cylinder(Point on_axis, Point direction, double radius);
    /// With no base. The angle between its axis and its side is in radians, and less than a right angle.
    static Body cone(Point apex, Point direction, double half_angle);
    static Body box(Point lo, Point hi);
    /// All that lies behind a plane.
    static Body half_space(Point on_plane, Point outward_normal);
    /// Where a formula of `place_and_time` is positive at time 0. See `body_where` about thin parts.
    static Body formula(const Formula& formula);
    /// The inside of the closed surfaces in an STL file, ASCII or binary. It mends facets that face the wrong way, are
    /// repeated, or miss their neighbours by rounding. Throws, with the place, if the file is damaged, or its surface
    /// is open or empty. Collective.
    static Body stl(const Runtime& runtime, const std::string& path);

    /// Whether there is a body.
    explicit operator bool() const { return shape_ != nullptr; }

    [[nodiscard]] Body moved(Point by) const;
    /// Anticlockwise, seen against the axis, by an angle in radians.
    [[nodiscard]] Body rotated(Point on_axis, Point direction, double angle) const;
    /// About the origin, as from millimetres to metres.
    [[nodiscard]] Body scaled(double factor) const;
    /// With that number, from 0 to 255, for all of its surface. Conditions and forces go by it. It is 0 at first.
    [[nodiscard]] Body numbered(int number) const;

    /// The union. Each part keeps its number.
    friend Body operator|(const Body& a, const Body& b);
    /// The intersection.
    friend Body operator&(const Body& a, const Body& b);
    /// What is left of `a` when `b` is cut out.
    friend Body operator-(const Body& a, const Body& b);
    /// All that lies outside, for a flow within a vessel.
    friend Body operator~(const Body& body);

    /// How many numbers of bodies there may be.
    static constexpr int most_numbers = 256;

    /// @cond LIBRARY
    explicit Body(std::shared_ptr<const detail::BodyShape> shape);
    [[nodiscard]] const std::shared_ptr<const detail::BodyShape>& shape() const;
    /// @endcond

private:
    std::shared_ptr<const detail::BodyShape> shape_;
};

}  // namespace ashlar
