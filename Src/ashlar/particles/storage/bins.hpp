#pragma once

// Sorting by tile, and what is remembered of it. Particles stay in their places in memory while they drift, so bins
// are only a guide to where most of them are, and no result depends on them.

#include "ashlar/geometry/tiling.hpp"
#include "ashlar/particles/storage/store.hpp"

namespace ashlar::detail::inline particles {

/// The most layers of cells by which a particle's cloud may leave its tile, and still be deposited in scratch memory.
inline constexpr int bin_halo = 4;

/// Consecutive particles that one GPU block or CPU thread takes.
struct Bin {
    int first;
    int end;     ///< perhaps past the last particle
    int box;     ///< local
    Box window;  ///< their tile with its halo; empty if they are too few or too scattered to have one
};

/// The whole period, if any, that brings `points` nearer to a window from which they have wrapped away.
ASHLAR_INLINE Index shift_into(const Box& window, const Box& points, const Geometry& geometry) {
    const auto way = [&](int axis) {
        return int{points.lo[axis] < window.lo[axis]} - int{points.hi[axis] > window.hi[axis]};
    };
    return Index(way(0), way(1), way(2)) * (geometry.periodic() * geometry.domain().extent());
}

class Bins {
public:
    /// Calls for a sort at the first chance.
    void forget();
    /// Sorts the particles, which must all be in boxes of `layout`.
    void sort(Store& store, const Layout& layout, bool by_cell);
    /// From the next sort on, the windows leave room for so many counters at each point. Returns whether that is more
    /// than before.
    bool make_room_for(int components);
    /// The particles now lie so many cells further along the boxes of `layout`.
    void shift(const Layout& layout, Index cells);
    /// Notes a move, after which about `strays` particles lie outside their windows, and sorts if that pays.
    void after_move(Store& store, const Layout& layout, std::int64_t strays);

    /// For `launch_tiles`: each item is the number of a Bin, and together they cover the store.
    [[nodiscard]] const WorkList& work_list(const Store& store);
    /// After `work_list`.
    [[nodiscard]] const Bin* list() const { return list_.data(); }
    /// The points of the largest window.
    [[nodiscard]] int window_size() const { return window_size_; }

private:
    std::vector<Bin> sorted_;
    int window_size_ = 0;
    int components_ = 1;
    int moves_ = 0;
    std::int64_t strays_ = 0;  // summed over those moves

    int covered_ = -1;
    Shared<WorkList> work_list_;
    DeviceArray<Bin> list_;
};

/// Appends, for each tile of this rank that has particles, about their number times `cost`.
void count_by_tile(const Store& store, const Layout& layout, const Tiling& tiling, int cost,
                   std::vector<TileCost>& costs);

}  // namespace ashlar::detail::inline particles
