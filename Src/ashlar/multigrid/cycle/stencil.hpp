#pragma once

// What the multigrid cycle knows of an equation: a symmetric seven-point stencil whose off-diagonal entries are not
// positive. It stores their magnitudes, and each row's sum in place of the diagonal. Cells, nodes, walls of any kind
// and regions of any shape all take this one form. A point whose entries are all zero is absent. An unsymmetric
// stencil adds its inflows to that. Docs/mathematics.md has the derivation.

#include <bit>
#include <optional>

#include "ashlar/mesh/field.hpp"
#include "ashlar/multigrid/cycle/bricks.hpp"

namespace ashlar::detail::inline multigrid {

/// Every field of a cycle has this many ghosts, which lets a sweep do both colours between two exchanges.
inline constexpr int cycle_ghosts = 2;

struct StencilEntries {
    float off_diagonal[3];   ///< to the lower neighbour along each axis
    float boundary_term[3];  ///< what the walls and absent neighbours along each axis add to the row's sum
    float mass;              ///< what the term with no derivative adds to it
};

/// Entries are held in 16 bits: a float's exponent and 8 binary digits. Rounding each changes the operator's energy,
/// and so the cycle's correction, by less than 0.4% whatever the mesh, and halves what a sweep reads.
ASHLAR_INLINE int word_of(float low, float high) {
    const auto rounded = [](float value) { return (std::bit_cast<unsigned>(value) + 0x8000) & 0xffff0000; };
    return int(rounded(low) >> 16 | rounded(high));
}
ASHLAR_INLINE float half_of_word(int word, int half) {
    return std::bit_cast<float>(half == 0 ? unsigned(word) << 16 : unsigned(word) & 0xffff0000);
}

struct PackedStencil {
    static constexpr int words = 4;  // sweeps read the first two

    View<const int> packed;

    template <class At>
    ASHLAR_INLINE float off_diagonal(int axis, At point) const {
        return number(axis, point);
    }
    /// The boundary terms and the mass together.
    template <class At>
    ASHLAR_INLINE float row_sum(At point) const {
        return number(3, point);
    }
    ASHLAR_INLINE float boundary_term(int axis, Index point) const { return number(4 + axis, point); }
    ASHLAR_INLINE float mass(Index point) const { return number(7, point); }

    template <class At>
    ASHLAR_INLINE float diagonal(At point) const {
        const auto along = [&](int axis) {
            return off_diagonal(axis, point) + off_diagonal(axis, point + Index::unit(axis));
        };
        return row_sum(point) + (along(0) + along(1) + along(2));
    }

    /// Returns the row's sum.
    ASHLAR_INLINE static float store(const View<int>& to, Index point, const StencilEntries& given) {
        const float row_sum = given.mass + (given.boundary_term[0] + given.boundary_term[1] + given.boundary_term[2]);
        to(point, 0) = word_of(given.off_diagonal[0], given.off_diagonal[1]);
        to(point, 1) = word_of(given.off_diagonal[2], row_sum);
        to(point, 2) = word_of(given.boundary_term[0], given.boundary_term[1]);
        to(point, 3) = word_of(given.boundary_term[2], given.mass);
        return row_sum;
    }

    /// An entry as it will be read back.
    ASHLAR_INLINE static float rounded(float value) { return half_of_word(word_of(0, value), 1); }

private:
    template <class At>
    ASHLAR_INLINE float number(int n, At point) const {
        return half_of_word(read(packed, point, n / 2), n % 2);
    }
};

/// What makes a stencil unsymmetric: each point may be coupled more strongly to a neighbour than that is to it, as
/// upwind advection is. The excess is an inflow. One from an absent neighbour is already in the mass, and is stored as
/// negative.
struct PackedInflows {
    static constexpr int words = 3;  // one per axis, for the low side and the high one

    View<const int> packed;

    template <class At>
    ASHLAR_INLINE float stored(int axis, int side, At point) const {
        return half_of_word(read(packed, point, axis), side);
    }
    template <class At>
    ASHLAR_INLINE float from(int axis, int side, At point) const {
        // A negative float's bits are a negative integer.
        return std::bit_cast<float>(greater(std::bit_cast<int>(stored(axis, side, point)), 0));
    }
};

/// What decides the shape of a cycle, for one component on one level.
struct StencilSizes {
    Point strength;   ///< a typical off-diagonal entry along each axis
    Point strongest;  ///< a bound on those entries
    double least_mass;
    bool is_constant;  ///< whether the equation's coefficient of the derivatives is a number
    bool has_inflows = false;
};

/// Some components of an equation on one level, as a Discretisation hands them to a Cycle.
struct LevelStencil {
    Field<int> stencil;  ///< its valid points; the words of one component after those of another
    /// On the coarsest level, for each component: whether any row's sum is not zero. If none is, it is singular.
    std::vector<bool> has_row_sums;
    bool is_uniform;     ///< whether all entries between two points of the level are just their `strength`
    bool row_sums_vary;  ///< whether the mass does, or the boundary term along a wall at either end of x
    bool is_by_axis;     ///< whether each axis has a coefficient of its own
    /// On a finer level with a body, whose closed faces would pass for the level's edge: 1 at its points and at their
    /// copies in a layer of ghosts, and 0 at those that are absent.
    std::optional<Field<float>> unknowns{};
    /// Of a single component that is not symmetric: its PackedInflows, stored as the stencil is.
    std::optional<Field<int>> inflows{};
};

}  // namespace ashlar::detail::inline multigrid
