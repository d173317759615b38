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
          per_nx(0x7fffffffU / nx + 1),
          per_ny(0x7fffffffU / ny + 1),
          count(box.empty() ? 0 : nx * ny * unsigned(box.extent().z)) {}

    ASHLAR_INLINE Index operator[](unsigned n) const {
        const auto row = unsigned(std::uint64_t{2 * n} * per_nx >> 32);
        const auto plane = unsigned(std::uint64_t{2 * row} * per_ny >> 32);
        return lo + Index(int(n - row * nx), int(row - plane * ny), int(plane));
    }
};

}  // namespace detail

/// The part of a box that one GPU block or one CPU thread works on, in stages that share scratch memory.
struct Tile {
    Box box;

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

    /// One stage that sets `to(point)` to `value(point)`. For light work on a GPU it is faster than `for_each`; there a
    /// thread takes `Depth` points at a time.
    template <int Depth, class To, class Value>
    ASHLAR_INLINE void set(const Box& points, const To& to, const Value& value) const {
        set_columns<Depth>(points, to, value, [&](Index foot, auto* values) {
            for (int n = 0; n < Depth; ++n) values[n] = value(foot + Index(0, 0, n));
        });
    }

    /// One stage on a chessboard: sets `to(point)` to `on(point)` where i + j + k has the parity of `colour`, and to
    /// `off(point)` elsewhere. Either may also be called for the other colour, and its result dropped.
    template <int Depth, class To, class On, class Off>
    ASHLAR_INLINE void set_by_colour(const Box& points, int colour, const To& to, const On& on, const Off& off) const {
        static_assert(Depth % 2 == 0);
        const auto is_off = [&](Index point) { return (point.x + point.y + point.z + colour) & 1; };
        const auto value = [&](Index point) { return choose(is_off(point) == 0, on(point), off(point)); };
        set_columns<Depth>(points, to, value, [&](Index foot, auto* values) {
            const int skip = is_off(foot);
            for (int n = 0; n < Depth; n += 2) {
                const auto on_value = on(foot + Index(0, 0, n + skip));
                const auto off_value = off(foot + Index(0, 0, n + 1 - skip));
                values[n] = skip == 0 ? on_value : off_value;
                values[n + 1] = skip == 0 ? off_value : on_value;
            }
        });
    }

private:
    // A GPU thread computes a column along z before it stores any of it. Its loads are then in flight together, and
    // each address follows from the last.
    template <int Depth, class To, class Value, class Column>
    ASHLAR_INLINE void set_columns(const Box& points, const To& to, const Value& value,
                                   [[maybe_unused]] const Column& column) const {
#if ASHLAR_DEVICE_PASS
        if (points.extent().z >= Depth) {
            for_each(points.with(2, 0, (points.extent().z - 1) / Depth), [&](int i, int j, int slab) {
                const int first = points.lo.z + slab * Depth;
                const Index foot(i, j, lesser(first, points.hi.z + 1 - Depth));
                decltype(value(foot)) values[Depth];
                column(foot, values);
                for (int n = 0; n < Depth; ++n)
                    if (foot.z + n >= first) to(foot + Index(0, 0, n)) = values[n];
            });
            return;
        }
#endif
        for_each(points, [&](int i, int j, int k) { to(Index(i, j, k)) = value(Index(i, j, k)); });
    }
};

}  // namespace ashlar
