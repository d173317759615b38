#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ashlar/base/portable.hpp"
#include "ashlar/base/support/shared.hpp"
#include "ashlar/geometry/geometry.hpp"

namespace ashlar {

/// One of the six sides of a box.
struct Side {
    int axis = 0;
    bool is_high = false;

    static constexpr Side low(int axis) { return {axis, false}; }
    static constexpr Side high(int axis) { return {axis, true}; }
    /// From 0 to 5: low x, high x, low y and so on.
    ASHLAR_INLINE constexpr int number() const { return 2 * axis + int{is_high}; }
    /// The inverse of `number`.
    ASHLAR_INLINE static constexpr Side numbered(int number) { return {number / 2, number % 2 == 1}; }
    friend constexpr bool operator==(const Side&, const Side&) = default;
};

/// From `low_x` to `high_z`, whatever the coordinates: for the keys of a program's walls.
std::string name_of(Side side);

/// The sides that need a boundary: those of active axes that are not periodic, nor an axis, origin or pole.
std::vector<Side> walls_of(const Geometry& geometry);

namespace detail::inline mesh {
class BodyFunction;
class BoundaryFunction;
}  // namespace detail::inline mesh

struct Boundary;

/// `a u + b du/dn = value` on a wall, with n pointing out of the domain. It converts to a Boundary; for one that
/// varies along the wall see `wall_condition`.
struct WallCondition {
    double a;
    double b;
    double value;

    /// Throws unless all three are finite, and `a` and `b` are neither both zero nor of opposite signs.
    operator Boundary() const;

    /// @cond LIBRARY
    /// The ghost at `distance` from its mirror image is `mirror_weight * mirror + offset`.
    ASHLAR_INLINE double mirror_weight(double distance) const {
        return (b / distance - a / 2) / (b / distance + a / 2);
    }
    ASHLAR_INLINE double offset(double distance) const { return value / (b / distance + a / 2); }
    /// @endcond
};

/// u is `value` on the wall. With 0, the ghosts are the mirror image turned over: an odd reflection.
ASHLAR_INLINE constexpr WallCondition dirichlet(double value = 0) { return {1, 0, value}; }
/// du/dn is `outward_gradient` on the wall. With 0, the ghosts are the mirror image: an even reflection.
ASHLAR_INLINE constexpr WallCondition neumann(double outward_gradient = 0) { return {0, 1, outward_gradient}; }
/// `a u + b du/dn = value` on the wall.
ASHLAR_INLINE constexpr WallCondition robin(double a, double b, double value) { return {a, b, value}; }

/// What a boundary function is told about the ghost that it is to fill.
struct Ghost {
    Side side;
    int component;
    double time;
    Point position;
    Index mirror;  ///< the point as far inside the wall as this one is outside, or the last one of a thinner domain
};

/// What a `wall_condition` is told about its place.
struct Wall {
    Side side;
    int component;
    double time;
    Point position;  ///< on the wall
};

/// What the ghosts beyond a wall hold. Points on the wall itself, of faces, edges or nodes, are the program's.
/// For a rule of your own see `boundary_function`.
struct Boundary {
    /// @cond LIBRARY
    enum class Kind : std::uint8_t { unset, untouched, condition, constant, linear, fixed, function, varying, open };

    Kind kind = Kind::unset;
    WallCondition condition{};  ///< a fixed ghost is its `value`
    detail::Shared<const detail::BoundaryFunction> function{};
    /// @endcond

    /// The last value inside.
    static Boundary extrapolated() { return {Kind::constant}; }
    /// The line through the last two values inside.
    static Boundary extrapolated_linearly() { return {Kind::linear}; }
    /// `value` in every ghost.
    static Boundary fixed(double value) { return {Kind::fixed, {0, 0, value}}; }
    /// Whatever was there: for programs that never read those ghosts, or write them with a kernel.
    static Boundary untouched() { return {Kind::untouched}; }
    /// In a solve, empty space that goes on for ever. Ghosts lie on the line through the last two values inside.
    static Boundary open() { return {Kind::open}; }
};

/// What holds on a body's wall in a solve: a WallCondition, in which n points out of the fluid, or a `body_condition`.
struct BodyCondition {
    /// Throws as the conversion to a Boundary does.
    BodyCondition(WallCondition given) : everywhere(Boundary(given).condition) {}

    /// @cond LIBRARY
    WallCondition everywhere;
    detail::Shared<const detail::BodyFunction> function{};
    /// @endcond
};

/// A Boundary for each side and component. They apply where the domain is not periodic; x first, then y, then z,
/// each pass covering the corners of those before it. Later choices override earlier ones:
///
///     Boundaries(neumann()).on(Side::low(0), 1, dirichlet())
class Boundaries {
public:
    /// None: filling the ghosts beyond a wall is then an error.
    Boundaries() = default;
    /// The same on all sides, for all components.
    Boundaries(Boundary everywhere);
    Boundaries(WallCondition everywhere) : Boundaries(Boundary(everywhere)) {}

    /// For all components. Throws unless the axis is 0, 1 or 2.
    Boundaries& on(Side side, Boundary boundary);
    /// For one component. A field refuses boundaries for a component that it lacks.
    Boundaries& on(Side side, int component, Boundary boundary);

    static constexpr int any = -1;  ///< as the number of a body, or as a component
    /// For solves beside a body, which need a condition on every wall that there is.
    Boundaries& on_body(BodyCondition condition) { return on_body(any, any, std::move(condition)); }
    /// For the body with that number.
    Boundaries& on_body(int body, BodyCondition condition) { return on_body(body, any, std::move(condition)); }
    /// For one component too. Throws if either number is negative, and not `any`.
    Boundaries& on_body(int body, int component, BodyCondition condition);

    /// @cond LIBRARY
    [[nodiscard]] const Boundary& at(Side side, int component) const;
    /// The choices for a component in their order, each with its body.
    [[nodiscard]] std::vector<std::pair<int, BodyCondition>> on_bodies(int component) const;
    /// Whether `dirichlet(0)` was chosen for that component alone.
    [[nodiscard]] bool singles_out_as_odd(Side side, int component) const;
    /// The highest component that was singled out, or -1.
    [[nodiscard]] int last_component() const;
    /// For a subfield.
    [[nodiscard]] Boundaries of_components(int first, int count) const;
    /// The number by which a program's boundary functions know component 0.
    [[nodiscard]] int first_component() const { return first_component_; }
    /// @endcond

private:
    struct Choice {
        Side side;
        int component;  // -1 for all
        Boundary boundary;
    };
    struct BodyChoice {
        int body;
        int component;
        BodyCondition condition;
    };
    Boundary everywhere_;
    std::vector<Choice> choices_;
    std::vector<BodyChoice> body_choices_;
    int first_component_ = 0;
};

}  // namespace ashlar
