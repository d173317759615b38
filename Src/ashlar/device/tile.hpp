#pragma once

#include "ashlar/base/box.hpp"
#include "ashlar/device/launch/tile_loops.hpp"

namespace ashlar {

/// The part of a box that one GPU block or one CPU thread works on, in stages that share scratch memory.
struct Tile {
    Box box;  ///< the points that it is to write

    /// One stage: calls `point(i, j, k)` on `points`, in any order, and returns when all are done. On a GPU the
    /// tile's threads share the points, so every one of them must reach this call.
    template <class Point>
    ASHLAR_INLINE void for_each(const Box& points, const Point& point) const {
#if ASHLAR_DEVICE_PASS
        const detail::NumberedPoints numbered(points);
        for (unsigned n = threadIdx.x; n < numbered.count; n += blockDim.x) {
            const Index at = numbered[n];
            point(at.x, at.y, at.z);
        }
        __syncthreads();
#else
        detail::loop_over(points, point);
#endif
    }

    /// @cond LIBRARY
    /// One stage that calls `item(n)` for `first` <= n < `end`. Unlike the points of `for_each`, items may add to the
    /// same TileCounters.
    template <class Item>
    ASHLAR_INLINE void for_each_index(int first, int end, const Item& item) const {
#if ASHLAR_DEVICE_PASS
        for (int n = first + int(threadIdx.x); n < end; n += int(blockDim.x)) item(n);
        __syncthreads();
#else
        for (int n = first; n < end; ++n) item(n);
#endif
    }

    /// The same for `finish(n, prepare(n))`. A CPU prepares many items at a time, which it can do in vectors if
    /// `prepare` has no branch and writes nothing.
    template <class Prepare, class Finish>
    ASHLAR_INLINE void for_each_index(int first, int end, const Prepare& prepare, const Finish& finish) const {
#if ASHLAR_DEVICE_PASS
        for_each_index(first, end, [&](int n) { finish(n, prepare(n)); });
#else
        constexpr int batch = 256;
        decltype(prepare(first)) prepared[batch];
        for (int start = first; start < end; start += batch) {
            const int count = lesser(batch, end - start);
            ASHLAR_INDEPENDENT
            for (int n = 0; n < count; ++n) prepared[n] = prepare(start + n);
            for (int n = 0; n < count; ++n) finish(start + n, prepared[n]);
        }
#endif
    }
    /// @endcond
};

}  // namespace ashlar
