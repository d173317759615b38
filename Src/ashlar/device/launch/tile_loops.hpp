#pragma once

// How a CPU thread, or the threads of a GPU block, go through the points of a tile.

#include "ashlar/base/box.hpp"

#if ASHLAR_GPU_COMPILER
#include "ashlar/device/backend/gpu_runtime.hpp"
#endif

namespace ashlar::detail::inline device {

/// The CPU's loop over a box.
template <class Point>
ASHLAR_INLINE void loop_over(const Box box, const Point& point) {
    for (int k = box.lo.z; k <= box.hi.z; ++k) {
        for (int j = box.lo.y; j <= box.hi.y; ++j) {
            ASHLAR_INDEPENDENT
            for (int i = box.lo.x; i < box.hi.x + 1; ++i) point(i, j, k);
        }
    }
}

/// The points of a box by number, with division by a multiplication that is exact for the counts a tile can have.
struct NumberedPoints {
    Index lo;
    unsigned nx;
    unsigned ny;
    unsigned per_nx;
    unsigned per_ny;
    unsigned count;

    ASHLAR_INLINE explicit NumberedPoints(const Box& box)
        : lo(box.lo),
          nx(unsigned(box.extent().x)),
          ny(unsigned(box.extent().y)),
          per_nx(inverse_of(nx)),
          per_ny(inverse_of(ny)),
          count(box.empty() ? 0 : nx * ny * unsigned(box.extent().z)) {}

    /// A little over 2^31 / n. Dividing integers would take a GPU several times as long.
    ASHLAR_INLINE static unsigned inverse_of(unsigned n) {
        constexpr float numerator = 0x1.000008p31F;
#if ASHLAR_DEVICE_PASS
        return unsigned(__fdividef(numerator, float(greater(n, 1U)))) + 1;
#else
        return unsigned(numerator / float(greater(n, 1U))) + 1;
#endif
    }

    ASHLAR_INLINE Index operator[](unsigned n) const {
        const auto row = unsigned(std::uint64_t{2 * n} * per_nx >> 32);
        const auto plane = unsigned(std::uint64_t{2 * row} * per_ny >> 32);
        return lo + Index(int(n - row * nx), int(row - plane * ny), int(plane));
    }
};

}  // namespace ashlar::detail::inline device
