// The bodies that are given by a function: simple solids, and formulas.

#include "ashlar/bodies/body_where.hpp"
#include "ashlar/bodies/shapes/checks.hpp"
#include "ashlar/formula/formula.hpp"

namespace ashlar {
namespace {

using detail::finite_point;
using detail::inner;
using detail::length_of;
using detail::positive_size;
using detail::unit_direction;

// One type for all, so that they share their kernels.
struct SimpleSolid {
    [[maybe_unused]] static constexpr bool is_distance = true;

    Point origin;  // of a box, the low corner
    Point axis;    // zero for a sphere; of a box, the high corner
    double radius = 0;
    double along = 0;   // how the depth in the solid grows along the axis,
    double across = 1;  // and how it falls away from the axis
    bool is_box = false;

    ASHLAR_INLINE double operator()(Point at) const {
        const Point offset = at - origin;
        if (is_box) {
            const Point depth = detail::lowest(offset, axis - at);
            return lesser(depth.x, lesser(depth.y, depth.z));
        }
        const double height = inner(offset, axis);
        return radius + along * height - across * length_of(offset - height * axis);
    }
};

struct FormulaAtStart {
    Formula::Evaluator formula;

    ASHLAR_INLINE double operator()(Point at) const { return formula(at, 0); }
};

// It keeps the formula alive.
class FormulaShape final : public detail::ImplicitShape<FormulaAtStart> {
public:
    explicit FormulaShape(const Formula& formula) : ImplicitShape({formula.evaluator()}), formula_(formula) {}

private:
    Formula formula_;
};

}  // namespace

Body Body::sphere(Point centre, double radius) {
    return body_where(SimpleSolid{
        finite_point(centre, "the centre of a sphere"), {}, positive_size(radius, "the radius of a sphere")});
}

Body Body::cylinder(Point on_axis, Point direction, double radius) {
    return body_where(SimpleSolid{finite_point(on_axis, "the point on a cylinder's axis"),
                                  unit_direction(direction, "the axis of a cylinder"),
                                  positive_size(radius, "the radius of a cylinder")});
}

Body Body::cone(Point apex, Point direction, double half_angle) {
    if (positive_size(half_angle, "the half angle of a cone") >= pi / 2)
        detail::fail("the half angle of a cone is {}; it is in radians, and must be less than pi/2", half_angle);
    return body_where(SimpleSolid{finite_point(apex, "the apex of a cone"),
                                  unit_direction(direction, "the axis of a cone"), 0, std::sin(half_angle),
                                  std::cos(half_angle)});
}

Body Body::box(Point lo, Point hi) {
    const Point edges = finite_point(hi, "the high corner of a box") - finite_point(lo, "the low corner of a box");
    positive_size(lesser(edges.x, lesser(edges.y, edges.z)),
                  "the shortest edge of a box, which in 2D must span z = 0,");
    // Nodes that lie on it, but for round-off, belong to it. So a box that follows the mesh keeps its corners.
    const auto hair = [](Point corner) { return 5e-16 * detail::magnitudes(corner) + Point{1e-100, 1e-100, 1e-100}; };
    return body_where(SimpleSolid{.origin = lo - hair(lo), .axis = hi + hair(hi), .is_box = true});
}

Body Body::half_space(Point on_plane, Point outward_normal) {
    return body_where(SimpleSolid{finite_point(on_plane, "the point on a half space's plane"),
                                  unit_direction(outward_normal, "the normal of a half space"), 0, -1, 0});
}

Body Body::formula(const Formula& formula) {
    formula.require_variables(4, "a body, with the three coordinates and the time,");
    return Body(std::make_shared<FormulaShape>(formula));
}

}  // namespace ashlar
