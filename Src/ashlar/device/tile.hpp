#pragma once

#include "ashlar/base/box.hpp"
#include "ashlar/device/gpu_runtime.hpp"

namespace ashlar {

namespace detail {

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

inline constexpr int tile_threads = 256;

/// How many tiles of a kernel an NVIDIA multiprocessor should hold at once, which caps its registers. 0: nvcc's choice.
template <class Kernel>
inline constexpr int resident_tiles = 0;

}  // namespace detail

/// The part of a box that one GPU block or one CPU thread works on, in stages that share scratch memory.
struct Tile {
    Box box;

    /// One stage: calls `point(i, j, k)` on `points`, in any order, and returns when all are done. On a GPU the
    /// tile's threads share the points, so every one of them must reach this call.
    template <class Point>
    ASHLAR_INLINE void for_each(const Box& points, const Point& point) const {
#if ASHLAR_DEVICE_PASS
        // Division by a multiplication, exact for the counts that a tile can have.
        const auto nx = unsigned(points.extent().x);
        const auto ny = unsigned(points.extent().y);
        const unsigned per_nx = 0x7fffffffU / nx + 1;
        const unsigned per_ny = 0x7fffffffU / ny + 1;
        const unsigned count = points.empty() ? 0 : nx * ny * unsigned(points.extent().z);
        for (unsigned n = threadIdx.x; n < count; n += detail::tile_threads) {
            const unsigned row = __umulhi(2 * n, per_nx);
            const unsigned plane = __umulhi(2 * row, per_ny);
            point(points.lo.x + int(n - row * nx), points.lo.y + int(row - plane * ny), points.lo.z + int(plane));
        }
        __syncthreads();
#else
        detail::loop_over(points, point);
#endif
    }
};

}  // namespace ashlar
