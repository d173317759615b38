#pragma once

// All that the library asks of a body. Each question is put for a whole list at once, so that a program's kernel, a
// formula and a surface each have kernels of their own, and any of them can be combined.

#include "ashlar/device/device_array.hpp"
#include "ashlar/geometry/axes/vectors.hpp"
#include "ashlar/geometry/geometry.hpp"

namespace ashlar::detail::inline bodies {

/// What a place may hold, as bits.
enum Content : std::uint8_t { fluid = 1, solid = 2, mixed = fluid | solid, undefined = 4 };

/// The nodes of a level, or of a grid between two levels.
struct Lattice {
    Box domain;  ///< of cells
    Point lo;
    Point step;  ///< zero along an inactive axis

    static Lattice of(const Geometry& geometry) {
        const Point active = as_point(geometry.active());
        return {geometry.domain(), times(geometry.lo(), active), times(geometry.flattened().spacing(), active)};
    }
    ASHLAR_INLINE Point node(Index index) const { return lo + times(as_point(index - domain.lo), step); }
};

/// A list of boxes of one size, without a list of their points.
struct Places {
    enum class Kind : std::uint8_t {
        nodes,   ///< each point is a node
        cells,   ///< each is a cell
        blocks,  ///< each box is one place, which is `mixed` unless the shape is sure of all of it
    };

    Kind kind;
    Lattice lattice;
    const Index* firsts;
    std::int64_t box_count;
    Index extent = 1;  ///< 1, 2, 4 or 8

    [[nodiscard]] std::int64_t size() const { return box_count * (kind == Kind::blocks ? 1 : extent.product()); }

    ASHLAR_INLINE Index point(std::int64_t n) const {
        if (kind == Kind::blocks) return firsts[n];
        // Each extent is a power of two.
        const auto bits = [](int length) { return (length > 1) + (length > 2) + (length > 4); };
        const int row = int(n) >> bits(extent.x);
        const int plane = row >> bits(extent.y);
        return firsts[plane >> bits(extent.z)] +
               Index(int(n) & (extent.x - 1), row & (extent.y - 1), plane & (extent.z - 1));
    }
    /// The corners of place `n`. What lies outside the domain is moved in, since a body need not be defined there.
    ASHLAR_INLINE void find(std::int64_t n, Point& lo, Point& hi) const {
        const Index first = point(n);
        if (kind == Kind::nodes) {
            lo = hi = lattice.node(first);
            return;
        }
        const auto inside = [&](Index cell) { return lesser(greater(cell, lattice.domain.lo), lattice.domain.hi); };
        lo = lattice.node(inside(first));
        hi = lattice.node(inside(kind == Kind::blocks ? first + extent - 1 : first) + 1);
    }
};

struct Ray {
    Point from;
    Point to;

    ASHLAR_INLINE Point at(double share) const { return from + share * (to - from); }
};

/// Where a ray first is in the solid.
struct Hit {
    static constexpr double miss = 2;

    double share = 0;  ///< of its length
    Point normal;      ///< out of the solid, if that was asked for
    int body = 0;
};

struct Rays {
    const Ray* rays;
    std::int64_t count;
    bool start_in_fluid = true;
    bool need_normals = false;
};

/// How a shape lies in space.
struct Frame {
    Point x{1, 0, 0};  ///< the rows of the map to the shape's own coordinates
    Point y{0, 1, 0};
    Point z{0, 0, 1};
    Point origin;
    bool is_inverted = false;
    int body = -1;  ///< until some shape around it has a number

    ASHLAR_INLINE Point local(Point at) const { return Point{inner(x, at), inner(y, at), inner(z, at)} + origin; }
    /// For a normal in the shape's own coordinates.
    ASHLAR_INLINE Point direction_in_space(Point normal) const {
        return direction_of(normal.x * x + normal.y * y + normal.z * z);
    }
    ASHLAR_INLINE std::uint8_t content(bool is_inside) const { return is_inside != is_inverted ? solid : fluid; }
    ASHLAR_INLINE int number() const { return greater(body, 0); }
};

class BodyShape {
public:
    explicit BodyShape(int depth = 1) : depth_(depth) {}
    BodyShape(const BodyShape&) = delete;
    BodyShape& operator=(const BodyShape&) = delete;
    virtual ~BodyShape() = default;

    /// Of the shapes within one another.
    [[nodiscard]] int depth() const { return depth_; }

    /// Sets the Content of each place. A cell may be called `mixed` although it is not.
    virtual void classify(const Runtime& runtime, const Frame& frame, const Places& places,
                          std::uint8_t* contents) const = 0;
    /// Moves each hit on from its `share` to where its ray is first in the solid, or to `miss`.
    virtual void trace(const Runtime& runtime, const Frame& frame, const Rays& rays, Hit* hits) const = 0;

private:
    int depth_;
};

}  // namespace ashlar::detail::inline bodies
