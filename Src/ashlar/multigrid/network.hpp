#pragma once

// What the multigrid cycle knows of an equation: a network of conductances between neighbouring points and from
// points to ground. Cells, nodes, walls of any kind and regions of any shape all take this one form. A point with no
// conductance at all is absent.

#include <bit>

#include "ashlar/mesh/field.hpp"
#include "ashlar/multigrid/bricks.hpp"

namespace ashlar::detail {

/// Every field of a cycle has this many ghosts, which lets a sweep do both colours between two exchanges.
inline constexpr int cycle_ghosts = 2;

struct Conductances {
    float link[3];    ///< to the lower neighbour along each axis
    float ground[3];  ///< through a wall, or to an absent neighbour, on either side along each axis
    float mass;       ///< to ground, in proportion to volume
};

/// Conductances are held in 16 bits: a float's exponent and 8 binary digits. Rounding each changes the network's
/// energy, and so the cycle's correction, by less than 0.4% whatever the mesh, and halves what a sweep reads.
struct Network {
    static constexpr int words = 4;  // sweeps read the first two

    View<const int> packed;

    template <class At>
    ASHLAR_INLINE float link(int axis, At point) const {
        return number(axis, point);
    }
    /// The grounds and the mass together.
    template <class At>
    ASHLAR_INLINE float sink(At point) const {
        return number(3, point);
    }
    ASHLAR_INLINE float ground(int axis, Index point) const { return number(4 + axis, point); }
    ASHLAR_INLINE float mass(Index point) const { return number(7, point); }

    template <class At>
    ASHLAR_INLINE float diagonal(At point) const {
        const auto along = [&](int axis) { return link(axis, point) + link(axis, point + Index::unit(axis)); };
        return sink(point) + (along(0) + along(1) + along(2));
    }

    /// Returns the sink.
    ASHLAR_INLINE static float store(const View<int>& to, Index point, const Conductances& given) {
        const auto pair = [](float low, float high) { return int(bits_of(low) >> 16 | bits_of(high)); };
        const float sink = given.mass + (given.ground[0] + given.ground[1] + given.ground[2]);
        to(point, 0) = pair(given.link[0], given.link[1]);
        to(point, 1) = pair(given.link[2], sink);
        to(point, 2) = pair(given.ground[0], given.ground[1]);
        to(point, 3) = pair(given.ground[2], given.mass);
        return sink;
    }

    /// A conductance as it will be read back.
    ASHLAR_INLINE static float rounded(float value) { return std::bit_cast<float>(bits_of(value)); }

private:
    static constexpr unsigned high_half = 0xffff0000;

    ASHLAR_INLINE static unsigned bits_of(float value) { return (std::bit_cast<unsigned>(value) + 0x8000) & high_half; }

    template <class At>
    ASHLAR_INLINE float number(int n, At point) const {
        const auto word = unsigned(read(packed, point, n / 2));
        return std::bit_cast<float>(n % 2 == 0 ? word << 16 : word & high_half);
    }
};

/// One component of an equation on one level, as a System hands it to a Cycle.
struct Description {
    Field<int> network;  ///< its valid points
    bool is_grounded;    ///< whether any point has a sink; if none has, it is singular
    Point strength;      ///< of a typical link along each axis
    bool is_uniform;     ///< whether every link between two points of the level has just that strength
    bool sinks_vary;     ///< whether the mass does, or the ground along a wall at either end of x
};

}  // namespace ashlar::detail
