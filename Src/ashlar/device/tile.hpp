#pragma once

#include "ashlar/base/box.hpp"
#if ASHLAR_GPU_COMPILER
#include "ashlar/device/gpu_runtime.hpp"
#endif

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

/// How many blocks of a tile kernel or a fold an NVIDIA multiprocessor should hold, which decides their registers.
/// 0: nvcc's choice.
template <class Kernel>
inline constexpr int blocks_at_once = 0;

/// The shared memory that every GPU grants a block.
inline constexpr std::size_t shared_memory_bytes = 48 << 10;

/// Whether a tile kernel takes its scratch from a GPU's main memory when it needs more than that. Others are refused,
/// because a kernel is slower if it cannot tell which memory it has.
template <class Kernel>
inline constexpr bool scratch_may_spill = false;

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

}  // namespace detail

/// The part of a box that one GPU block or one CPU thread works on, in stages that share scratch memory.
struct Tile {
    Box box;  ///< the points that it is to write

    /// One stage: calls `point(i, j, k)` on `points`, in any order, and returns when all are done. On a GPU the
    /// tile's threads share the points, so every one of them must reach this call.
    template <class Point>
    ASHLAR_INLINE void for_each(const Box& points, const Point& point) const {
#if ASHLAR_DEVICE_PASS
        const detail::NumberedPoints numbered(points);
        for (unsigned n = threadIdx.x; n < numbered.count; n += detail::tile_threads) {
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
        for (int n = first + int(threadIdx.x); n < end; n += detail::tile_threads) item(n);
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
