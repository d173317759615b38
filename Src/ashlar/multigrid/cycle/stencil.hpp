#pragma once

// What the multigrid cycle knows of an equation: a symmetric seven-point stencil whose off-diagonal entries are not
// positive. It stores their magnitudes, and each row's sum in place of the diagonal. Cells, nodes, walls of any kind
// and regions of any shape all take this one form. A point whose entries are all zero is absent. Docs/mathematics.md
// has the derivation.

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
        const auto pair = [](float low, float high) { return int(bits_of(low) >> 16 | bits_of(high)); };
        const float row_sum = given.mass + (given.boundary_term[0] + given.boundary_term[1] + given.boundary_term[2]);
        to(point, 0) = pair(given.off_diagonal[0], given.off_diagonal[1]);
        to(point, 1) = pair(given.off_diagonal[2], row_sum);
        to(point, 2) = pair(given.boundary_term[0], given.boundary_term[1]);
        to(point, 3) = pair(given.boundary_term[2], given.mass);
        return row_sum;
    }

    /// An entry as it will be read back.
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

/// What decides the shape of a cycle, for one component on one level.
struct StencilSizes {
    Point strength;   ///< a typical off-diagonal entry along each axis
    Point strongest;  ///< a bound on those entries
    double least_mass;
    bool is_constant;  ///< whether the equation's coefficient of the derivatives is a number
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
};

}  // namespace ashlar::detail::inline multigrid
