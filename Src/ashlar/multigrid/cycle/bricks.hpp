#pragma once

// Stages of a tile that set one array from others. Point by point, a GPU would spend more on addresses than on
// values, so there a thread takes a brick of two rows of four points, and moves each row in one instruction.
//
// The functions that give the values take either kind of point, and reach arrays through `read`. All those arrays
// must have their rows aligned alike, and room for any brick that holds one of the points.

#include "ashlar/device/launch/quad.hpp"
#include "ashlar/device/tile.hpp"
#include "ashlar/mesh/view.hpp"

namespace ashlar::detail::inline multigrid {

inline constexpr int brick_width = 4;

/// A point in or beside a brick. Its offset is known at compile time, so all reads of one row become one.
struct BrickPoint {
    Index corner;
    Index offset;

    ASHLAR_INLINE explicit operator Index() const { return corner + offset; }
    ASHLAR_INLINE BrickPoint operator+(Index step) const { return {corner, offset + step}; }
    ASHLAR_INLINE BrickPoint operator-(Index step) const { return {corner, offset - step}; }
};

template <class T>
ASHLAR_INLINE T* row_of(const View<T>& view, BrickPoint point, int component = 0) {
    return &view(point.corner + point.offset.with(0, 0), component);
}

template <class T>
ASHLAR_INLINE auto read(const View<T>& view, Index point, int component = 0) {
    return view(point, component);
}

template <class T>
ASHLAR_INLINE auto read(const View<T>& view, BrickPoint point, int component = 0) {
    const T* const start = row_of(view, point, component);
    if (point.offset.x < 0 || point.offset.x >= brick_width) return start[point.offset.x];
    return Quad<std::remove_const_t<T>>::load(start).at[point.offset.x];
}

/// A tile whose stages go by bricks, where that pays. Those of a plain Tile go by points, which is sooner done on a
/// grid that has fewer of them than threads.
struct BrickTile : Tile {};

template <class AnyTile>
inline constexpr bool goes_by_bricks = std::is_same_v<AnyTile, BrickTile> && ASHLAR_DEVICE_PASS && !checked_build;

/// Calls `visit(offset)`.
template <class Visit>
ASHLAR_INLINE void for_each_in_brick(const Visit& visit) {
    ASHLAR_UNROLL
    for (int row = 0; row < 2; ++row) {
        ASHLAR_UNROLL
        for (int x = 0; x < brick_width; ++x) visit(Index(x, row, 0));
    }
}

/// Whether a stage may also write points of its array that lie beside those it is given.
enum class Beside : std::uint8_t { kept, spoilt };

/// Calls `values(corner, rows)` for bricks that cover `points`, and stores their rows. Returns false, having done
/// nothing, if the points are thinner than a brick.
template <Beside beside, class Values>
ASHLAR_INLINE bool set_bricks(const Tile& tile, const Box& points, const View<float>& to, const Values& values) {
    if (points.extent().y < 2 || points.empty()) return false;
    const int lead = int(reinterpret_cast<std::uintptr_t>(&to(points.lo)) / sizeof(float) % brick_width);
    const Index last = points.hi - points.lo + Index(lead, 0, 0);
    tile.for_each({0, {last.x >> 2, last.y >> 1, last.z}}, [&](int i, int j, int k) {
        // The last brick along y moves back to fit.
        const Index first = points.lo + Index(brick_width * i - lead, 2 * j, k);
        const Index corner = first.with(1, lesser(first.y, points.hi.y - 1));
        Quad<float> rows[2];
        values(corner, rows);
        if (beside == Beside::spoilt || points.contains(Box{first, first + Index(brick_width - 1, 1, 0)})) {
            ASHLAR_UNROLL
            for (int n = 0; n < 2; ++n) rows[n].store(row_of(to, {corner, {0, n, 0}}));
        } else {
            const Box own{greater(first, points.lo), points.hi};
            for_each_in_brick([&](Index offset) {
                if (own.contains(corner + offset)) row_of(to, {corner, offset})[offset.x] = rows[offset.y].at[offset.x];
            });
        }
    });
    return true;
}

template <class Value>
ASHLAR_INLINE void fill_brick(Index corner, Quad<float> (&rows)[2], const Value& value) {
    for_each_in_brick([&](Index offset) { rows[offset.y].at[offset.x] = value(BrickPoint{corner, offset}); });
}

/// Sets `to(point)` to `value(point)`.
template <Beside beside, class AnyTile, class Value>
ASHLAR_INLINE void set_tile(const AnyTile& tile, const Box& points, const View<float>& to, const Value& value) {
    if constexpr (goes_by_bricks<AnyTile>) {
        const auto brick = [&](Index corner, auto& rows) { fill_brick(corner, rows, value); };
        if (set_bricks<beside>(tile, points, to, brick)) return;
    }
    tile.for_each(points, [&](int i, int j, int k) { to(i, j, k) = value(Index(i, j, k)); });
}

/// Sets `to(point)` to `on(point)` where i + j + k has the parity of `colour`, and to `off(point)` elsewhere. Either
/// may also be called for the other colour, and its result dropped.
template <Beside beside, class AnyTile, class On, class Off>
ASHLAR_INLINE void set_chessboard(const AnyTile& tile, const Box& points, int colour, const View<float>& to,
                                  const On& on, const Off& off) {
    const auto parity = [](Index point) { return (point.x + point.y + point.z) & 1; };
    if constexpr (goes_by_bricks<AnyTile>) {
        const auto brick = [&](Index corner, auto& rows) {
            if (parity(corner) == colour)
                fill_brick(corner, rows,
                           [&](BrickPoint point) { return parity(point.offset) == 0 ? on(point) : off(point); });
            else
                fill_brick(corner, rows,
                           [&](BrickPoint point) { return parity(point.offset) == 1 ? on(point) : off(point); });
        };
        if (set_bricks<beside>(tile, points, to, brick)) return;
    }
    tile.for_each(points, [&](int i, int j, int k) {
        const Index point(i, j, k);
        to(point) = choose(parity(point) == colour, on(point), off(point));
    });
}

}  // namespace ashlar::detail::inline multigrid
