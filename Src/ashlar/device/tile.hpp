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

    /// One stage on a chessboard: sets `to(point)` to `on(point)` where i + j + k has the parity of `colour`, and to
    /// `off(point)` elsewhere. Either may also be called for the other colour, and its result dropped.
    template <class To, class On, class Off>
    ASHLAR_INLINE void set_by_colour(const Box& points, int colour, const To& to, const On& on, const Off& off) const {
#if ASHLAR_DEVICE_PASS
        // A thread takes one point of each colour, so that none idles.
        for_each(points.with(0, 0, (points.extent().x - 1) / 2), [&](int pair, int j, int k) {
            const int first = points.lo.x + 2 * pair;
            const int step = (first + j + k + colour) & 1;
            const Index matching(first + step, j, k);
            const Index other(first + 1 - step, j, k);
            // Both are computed before either is stored, so that all their loads are in flight together.
            const auto on_value = on(matching.with(0, lesser(matching.x, points.hi.x)));
            const auto off_value = off(other.with(0, lesser(other.x, points.hi.x)));
            if (matching.x <= points.hi.x) to(matching) = on_value;
            if (other.x <= points.hi.x) to(other) = off_value;
        });
#else
        for_each(points, [&](int i, int j, int k) {
            const Index point(i, j, k);
            to(point) = choose(((i + j + k + colour) & 1) == 0, on(point), off(point));
        });
#endif
    }
};

}  // namespace ashlar
