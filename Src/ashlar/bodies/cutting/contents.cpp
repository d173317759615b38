#include "ashlar/bodies/cutting/contents.hpp"

#include "ashlar/base/support/fail.hpp"
#include "ashlar/device/algorithms.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/cut_cells.hpp"

namespace ashlar::detail::inline bodies {
namespace {

struct FindUndefined {
    const std::uint8_t* contents;
    Places places;
    int* is_found;
    Point* place;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        if ((contents[n] & undefined) == 0 || !claim(*is_found)) return;
        Point hi;
        places.find(n, *place, hi);
    }
};

struct FlagMixed {
    const std::uint8_t* contents;
    Places places;
    std::uint8_t* flags;
    int* slots;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        flags[n] = contents[n] == mixed && places.lattice.domain.contains(places.point(n));
        slots[n] = contents[n] == solid ? CutCells::covered : CutCells::whole;
    }
};

struct ListMixed {
    const std::int64_t* chosen;
    Places places;
    Index* cells;
    int* slots;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        cells[n] = places.point(chosen[n]);
        slots[chosen[n]] = CutCells::first_cut + int(n);
    }
};

}  // namespace

DeviceArray<std::uint8_t> contents_of(const Runtime& runtime, const BodyShape& shape, const Places& places) {
    DeviceArray<std::uint8_t> contents(runtime, places.size());
    shape.classify(runtime, {}, places, contents.data());
    DeviceArray<int> is_found(runtime, std::vector{0});
    DeviceArray<Point> place(runtime, 1);
    launch_indices("body: check", runtime, places.size(),
                   FindUndefined{contents.data(), places, is_found.data(), place.data()});
    if (is_found.to_host().front() != 0) {
        const Point at = place.to_host().front();
        fail("the body's function is NaN at or near ({:.6g}, {:.6g}, {:.6g}); it must have a value in all the domain",
             at.x, at.y, at.z);
    }
    return contents;
}

SortedCells::SortedCells(const Runtime& runtime, const Places& places, const DeviceArray<std::uint8_t>& contents)
    : slots(runtime, contents.size()) {
    DeviceArray<std::uint8_t> flags(runtime, contents.size());
    launch_indices("body: sort cells", runtime, places.size(),
                   FlagMixed{contents.data(), places, flags.data(), slots.data()});
    const DeviceArray<std::int64_t> chosen = select(runtime, flags.span());
    mixed = DeviceArray<Index>(runtime, chosen.size());
    launch_indices("body: sort cells", runtime, std::ssize(chosen),
                   ListMixed{chosen.data(), places, mixed.data(), slots.data()});
}

}  // namespace ashlar::detail::inline bodies
