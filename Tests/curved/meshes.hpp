#pragma once

// Curved and graded meshes, and how they lie in space. The answers of the tests are worked out in x, y and z, and so
// owe nothing to the library's metric.

#include <algorithm>
#include <cmath>

#include "support/hierarchies.hpp"

namespace ashlar::test {

struct MeshShape {
    const char* name;
    Coordinates coordinates;
    int dimensions;
    std::vector<double> grading{};

    /// The unit cube, cylinder or ball.
    [[nodiscard]] Geometry with(int cells) const {
        return Geometry({.cells = std::vector(dimensions, cells), .coordinates = coordinates, .grading = grading});
    }
};

inline std::vector<MeshShape> all_shapes() {
    return {{"disc", Coordinates::cylindrical, 1},
            {"r-z", Coordinates::cylindrical, 2},
            {"graded r-z", Coordinates::cylindrical, 2, {4, 0.3}},
            {"cylinder", Coordinates::cylindrical, 3},
            {"shells", Coordinates::spherical, 1, {3}},
            {"r-theta", Coordinates::spherical, 2},
            {"ball", Coordinates::spherical, 3},
            {"graded square", Coordinates::cartesian, 2, {5, 0.2}},
            {"graded cube", Coordinates::cartesian, 3, {4, 0.3, 2}}};
}

inline MeshShape shape_called(std::string_view name) {
    const std::vector<MeshShape> all = all_shapes();
    return *std::ranges::find(all, name, &MeshShape::name);
}

/// A finer level on the first half of each axis, and so against the axis, the origin and a pole.
inline AmrSettings refined_corner(const Geometry& geometry, int max_box = Layout::no_limit) {
    const Point middle =
        geometry.host_position(geometry.domain().lo + floor_divide(geometry.domain().extent(), 2), Centring::node());
    return {.max_level = 1, .tile = 4, .max_box = max_box, .fixed = {{1, {{geometry.lo(), middle}}}}};
}

/// One step of a level to the time `end`, and two of each finer one for each of its own.
template <class Advance>
void step_to(Hierarchy& hierarchy, double end, const Advance& advance, int level = 0) {
    const double middle = (hierarchy[level].time + end) / 2;
    hierarchy.begin_step(level, end);
    advance(hierarchy[level]);
    if (level + 1 == hierarchy.level_count()) return;
    for (const double time : {middle, end}) step_to(hierarchy, time, advance, level + 1);
    hierarchy.synchronise(level);
}

/// An inactive angle has any value.
inline Point to_space(Coordinates coordinates, Point at) {
    if (coordinates == Coordinates::cartesian) return at;
    if (coordinates == Coordinates::cylindrical) return {at.x * std::cos(at.z), at.x * std::sin(at.z), at.y};
    return at.x * Point{std::sin(at.y) * std::cos(at.z), std::sin(at.y) * std::sin(at.z), std::cos(at.y)};
}

inline double inner(Point a, Point b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Point unit_point(int axis) { return {double(axis == 0), double(axis == 1), double(axis == 2)}; }

/// The direction of an axis there.
inline Point direction(Coordinates coordinates, Point at, int axis) {
    if (coordinates == Coordinates::cartesian) return unit_point(axis);
    if (axis == 2) return {-std::sin(at.z), std::cos(at.z), 0};
    if (coordinates == Coordinates::cylindrical)
        return axis == 0 ? Point{std::cos(at.z), std::sin(at.z), 0} : unit_point(2);
    return to_space(coordinates, {1, at.y + axis * pi / 2, at.z});
}

/// `value(coordinates, component)`, ghosts included.
template <class Value>
void set_at(Field<double>& field, const Value& value) {
    set_values(field, [&](const Stored& at) {
        return value(field.geometry().host_position(at.point, field.centring()), at.component);
    });
}

/// The mean and the largest distance from `value`, over a field's cells, or their low faces or nodes.
struct Errors {
    double mean = 0;
    double largest = 0;
};

template <class Value>
Errors errors_of(const Field<double>& field, const Value& value) {
    Errors errors;
    double volume = 0;
    const Metric metric = field.layout().host_metric();
    for (int component = 0; component < field.components(); ++component) {
        const Gathered found(field, component);
        for (const Box& box : field.layout().boxes())
            for_each_point(box, [&](Index point) {
                const double error =
                    std::abs(found(point) - value(field.geometry().host_position(point, field.centring()), component));
                errors = {errors.mean + error * metric.volume(point), std::max(errors.largest, error)};
                volume += metric.volume(point);
            });
    }
    return {errors.mean / volume, errors.largest};
}

}  // namespace ashlar::test
