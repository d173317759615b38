#pragma once

#include <vector>

#include "ashlar/base/index.hpp"

namespace ashlar {

/// The points from `lo` to `hi`, both included. Empty when `hi` is below `lo` on some axis.
struct Box {
    Index lo = 0;
    Index hi = -1;

    /// `extent` points along each axis, starting at the origin.
    ASHLAR_INLINE static constexpr Box of_extent(Index extent) { return {0, extent - 1}; }

    ASHLAR_INLINE constexpr bool empty() const { return !all_at_most(lo, hi); }
    /// The points along each axis. Meaningless for an empty box.
    ASHLAR_INLINE constexpr Index extent() const { return hi - lo + 1; }
    /// The number of points.
    ASHLAR_INLINE constexpr std::int64_t size() const { return empty() ? 0 : extent().product(); }

    ASHLAR_INLINE constexpr bool contains(Index point) const {
        return all_at_most(lo, point) && all_at_most(point, hi);
    }
    /// An empty box lies in any.
    ASHLAR_INLINE constexpr bool contains(const Box& box) const {
        return box.empty() || (contains(box.lo) && contains(box.hi));
    }

    /// Where `point` comes when the box is walked with x fastest.
    ASHLAR_INLINE constexpr std::int64_t ordinal(Index point) const {
        const Index from_lo = point - lo;
        return from_lo.x + extent().x * (from_lo.y + std::int64_t{extent().y} * from_lo.z);
    }

    /// The inverse of `ordinal`.
    ASHLAR_INLINE constexpr Index point(std::int64_t ordinal) const {
        const std::int64_t row = ordinal / extent().x;
        return lo + Index(int(ordinal % extent().x), int(row % extent().y), int(row / extent().y));
    }

    /// By `width` on both sides; a negative one shrinks it.
    ASHLAR_INLINE constexpr Box grown(Index width) const { return {lo - width, hi + width}; }
    ASHLAR_INLINE constexpr Box shifted(Index offset) const { return {lo + offset, hi + offset}; }
    /// The fine cells in these cells.
    ASHLAR_INLINE constexpr Box refined(Index ratio) const { return {lo * ratio, (hi + 1) * ratio - 1}; }
    /// The coarse cells that hold any of these cells.
    ASHLAR_INLINE constexpr Box coarsened(Index ratio) const {
        return {floor_divide(lo, ratio), floor_divide(hi, ratio)};
    }
    /// A copy that runs from `first` to `last` along `axis`.
    ASHLAR_INLINE constexpr Box with(int axis, int first, int last) const {
        return {lo.with(axis, first), hi.with(axis, last)};
    }

    ASHLAR_INLINE friend constexpr bool operator==(const Box& a, const Box& b) { return a.lo == b.lo && a.hi == b.hi; }
    /// The intersection.
    ASHLAR_INLINE friend constexpr Box operator&(const Box& a, const Box& b) {
        return {greater(a.lo, b.lo), lesser(a.hi, b.hi)};
    }
};

/// Whether they share a point.
constexpr bool overlap(const Box& a, const Box& b) { return !(a & b).empty(); }

/// The smallest box that holds two boxes, neither of them empty.
constexpr Box hull(const Box& a, const Box& b) { return {lesser(a.lo, b.lo), greater(a.hi, b.hi)}; }

/// Calls `visit(Index)` for each point on the host, x fastest.
template <class Visit>
void for_each_point(const Box& box, Visit&& visit) {
    for (int k = box.lo.z; k <= box.hi.z; ++k)
        for (int j = box.lo.y; j <= box.hi.y; ++j)
            for (int i = box.lo.x; i <= box.hi.x; ++i) visit(Index(i, j, k));
}

/// Such as `(0, 0, 0) to (7, 7, 7)`.
std::string to_string(const Box& box);

}  // namespace ashlar
