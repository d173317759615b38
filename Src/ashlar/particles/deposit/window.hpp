#pragma once

// The one way in which kernels add to the mesh. The particles of a bin add to counters in scratch memory, which are
// then added to the sums of its box. Points outside that window, and wraps of a counter, go to the sums directly.

#include "ashlar/device/launch/tile_counters.hpp"
#include "ashlar/device/tile.hpp"
#include "ashlar/particles/deposit/fixed_point.hpp"
#include "ashlar/particles/storage/bins.hpp"

namespace ashlar::detail::inline particles {

/// The FixedSums of several components, at the points of each local box and of a halo around it.
struct SumsTable {
    Views<std::int64_t> first;
    std::int64_t stride;  ///< from the words of one component to those of the next
    int components;

    ASHLAR_INLINE View<std::int64_t> of(int box, int component) const {
        View<std::int64_t> view = first[box];
        view.data += component * stride;
        return view;
    }
};

/// The counters of one bin. Amounts are in the units of a FixedSum, and lose what is less than one.
struct Window {
    const SumsTable* sums;
    int box;
    Box points;
    TileCounters counters;

    ASHLAR_INLINE bool holds(const Box& others) const {
        return lesser(others.lo - points.lo, points.hi - others.hi).smallest() >= 0;
    }
    /// How many counters further on the point is that lies `offset` from another.
    ASHLAR_INLINE int distance(Index offset, int components = 0) const {
        const Index extent = points.extent();
        return offset.x + extent.x * (offset.y + extent.y * (offset.z + extent.z * components));
    }

    /// To the `counter` of that point and component.
    ASHLAR_INLINE void add(int counter, Index point, int component, double units) const {
        const int wraps = counters.add(counter, std::int64_t(units));
        if (__builtin_expect(wraps != 0, 0)) add_wraps(*sums, box, point.x, point.y, point.z, component, wraps);
    }

    /// For a particle of `own_box`, whose points have their images in the window at `shift`. Returns false if the point
    /// is beyond the halo of that box.
    ASHLAR_INLINE bool add_anywhere(int own_box, Index point, Index shift, int component, double units) const {
        if (const Index image = point + shift; points.contains(image)) {
            add(distance(image - points.lo, component), image, component, units);
            return true;
        }
        if (!sums->first.slots[own_box].box.contains(point)) return false;
        FixedSum{sums->of(own_box, component), point}.add_whole(std::int64_t(units));
        return true;
    }

private:
    ASHLAR_SELDOM static void add_wraps(const SumsTable& sums, int box, int i, int j, int k, int component, int wraps) {
        FixedSum{sums.of(box, component), {i, j, k}}.add_wraps(wraps);
    }
};

/// What a launch over the bins of a store needs.
struct BinTable {
    const Bin* bins;
    int count;         ///< of the particles
    bool has_windows;  ///< they have none if the counters of all components do not fit
    SumsTable sums;

    /// Calls `work(first, end, window)` for the particles of a bin.
    template <class Work>
    ASHLAR_INLINE void with_window(int item, Tile tile, std::byte* scratch, const Work& work) const {
        ASHLAR_PER_THREAD(item);
        Bin bin = bins[item];
        if (bin.first >= count) return;
        if (!has_windows) bin.window = {};
        const Window window{&sums, bin.box, bin.window, {scratch, int(bin.window.size()) * sums.components}};
        tile.for_each_index(0, window.counters.count, [&](int n) { window.counters.clear(n); });
        work(bin.first, lesser(bin.end, count), window);
        for (int component = 0; component < sums.components && window.counters.count > 0; ++component) {
            const View<std::int64_t> own = sums.of(bin.box, component);
            tile.for_each(Box::of_extent(bin.window.extent()), [&](int i, int j, int k) {
                FixedSum{own, bin.window.lo + Index(i, j, k)}.add_whole(
                    window.counters[window.distance({i, j, k}, component)]);
            });
        }
    }
};

/// With those, a launch of tiles.
struct BinLaunch {
    const WorkList& work_list;
    std::size_t scratch_bytes;
    BinTable table;
};

/// Where the particle is that a program's kernel deposits for, before that moves it.
struct Landing {
    const Window* window;
    int box;
    Index cell;
    Index shift;  ///< into the window
};

}  // namespace ashlar::detail::inline particles
