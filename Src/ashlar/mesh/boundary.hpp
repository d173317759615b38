#pragma once

#include <cstdint>
#include <memory>
#include <vector>

namespace ashlar {

/// One of the six sides of a box.
struct Side {
    int axis = 0;
    bool is_high = false;

    static constexpr Side low(int axis) { return {axis, false}; }
    static constexpr Side high(int axis) { return {axis, true}; }
    friend constexpr bool operator==(const Side&, const Side&) = default;
};

namespace detail {
class BoundaryFunction;
}

/// What the ghosts beyond a wall hold. Points on the wall itself, of faces, edges or nodes, are the program's.
/// For a rule of your own see `boundary_function`.
struct Boundary {
    enum class Kind : std::uint8_t { unset, untouched, even, odd, constant, linear, fixed, function };

    Kind kind = Kind::unset;
    double value = 0;
    std::shared_ptr<const detail::BoundaryFunction> function{};

    /// The mirror image: no gradient at the wall.
    static Boundary even() { return {Kind::even}; }
    /// The mirror image turned over, so that the wall has `wall_value`.
    static Boundary odd(double wall_value = 0) { return {Kind::odd, wall_value}; }
    /// The last value inside.
    static Boundary extrapolated() { return {Kind::constant}; }
    /// The line through the last two values inside.
    static Boundary extrapolated_linearly() { return {Kind::linear}; }
    /// `value` in every ghost.
    static Boundary fixed(double value) { return {Kind::fixed, value}; }
    /// Whatever was there: for programs that never read those ghosts, or write them with a kernel.
    static Boundary untouched() { return {Kind::untouched}; }
};

/// A Boundary for each side and component. They apply where the domain is not periodic; x first, then y, then z,
/// each pass covering the corners of those before it. Later choices override earlier ones:
///
///     Boundaries(Boundary::even()).on(Side::low(0), 1, Boundary::odd())
class Boundaries {
public:
    /// None: filling the ghosts beyond a wall is then an error.
    Boundaries() = default;
    Boundaries(Boundary everywhere);

    Boundaries& on(Side side, Boundary boundary);
    Boundaries& on(Side side, int component, Boundary boundary);

    [[nodiscard]] const Boundary& at(Side side, int component) const;
    /// The highest component that was singled out, or -1.
    [[nodiscard]] int last_component() const;

private:
    struct Choice {
        Side side;
        int component;  // -1 for all
        Boundary boundary;
    };
    Boundary everywhere_;
    std::vector<Choice> choices_;
};

}  // namespace ashlar
