#pragma once

#include "ashlar/geometry/geometry.hpp"
#include "ashlar/particles/storage/arrays.hpp"

namespace ashlar::detail::inline particles {

/// Marks the particles that are plainly still in their boxes. A kernel that moves them does this while it has their
/// positions at hand, so that the search for leavers need not read them all again.
struct HomeTest {
    std::uint8_t* is_home = nullptr;  ///< null if none is to be marked
    const Box* boxes = nullptr;
    Index first_cell{};
    Point lo{};
    Point hi{};
    Point inverse_spacing{};

    /// It has no branch, and the same rounding as `locate`.
    [[nodiscard]] ASHLAR_INLINE int holds(Point position, const Box& cells, int dimensions) const {
        const auto along = [&](int axis) {
            const double x = position[axis];
            const double at = (greater(lesser(x, hi[axis]), lo[axis]) - lo[axis]) * inverse_spacing[axis];
            return (int{x >= lo[axis]} & int{x < hi[axis]} & int{at >= cells.lo[axis] - first_cell[axis]} &
                    int{at < cells.hi[axis] + 1 - first_cell[axis]}) |
                   int{axis >= dimensions};
        };
        return along(0) & along(1) & along(2);
    }

    /// Neighbours in memory nearly all share a box, so a CPU tries that of the first for all.
    ASHLAR_INLINE void mark(const ParticleArrays& arrays, int first, int end) const {
        const int box = greater(arrays.boxes[first], 0);
        const Box cells = boxes[box];
        // Copies, which the stores cannot change.
        const HomeTest test = *this;
        const int* const box_of = arrays.boxes;
        const int dimensions = arrays.dimensions;
        arrays.with_positions([=](const auto& position_of) {
            ASHLAR_INDEPENDENT
            for (int n = first; n < end; ++n)
                test.is_home[n] = std::uint8_t(int{box_of[n] == box} & test.holds(position_of(n), cells, dimensions));
        });
    }
};

/// `mark` on the CPU, compiled once.
void mark_those_at_home(const HomeTest& test, const ParticleArrays& arrays, int first, int end);

}  // namespace ashlar::detail::inline particles
