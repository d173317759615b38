// One pass finds the particles that are out of place. All later work is on those alone.

#include "ashlar/particles/redistribute/leavers.hpp"

#include <utility>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/device/for_each_index.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/device/launch/tile_counters.hpp"
#include "ashlar/particles/cell_of.hpp"
#include "ashlar/particles/redistribute/box_finder.hpp"
#include "ashlar/particles/redistribute/enclosure.hpp"

namespace ashlar::detail::inline particles {

namespace {

// Lists the particles that are not plainly in place. It is kept small, because it meets them all.
struct Screen {
    ParticleArrays arrays;
    int count;
    const Bin* bins;
    Straightening mesh;
    const Box* boxes;
    const BoxFinder* finer;       // null if no finer level may take any
    const std::uint8_t* is_home;  // may be null
    Findings* findings;
    int* suspects;

    ASHLAR_SELDOM bool is_in_place(int n, const Box& window) const {
        const Point position = arrays.position(n);
        const int box = arrays.boxes[n];
        const Geometry& geometry = mesh.uniform;
        const auto inside = [&](int axis) {
            return std::isfinite(position[axis]) && position[axis] >= geometry.lo()[axis] &&
                   position[axis] < geometry.hi()[axis];
        };
        if (box < 0 || !(inside(0) && inside(1) && inside(2))) return false;
        const Index cell = mesh.cell_of(position);
        if (n % stray_sample == 0 && !window.empty()) {
            const Box cloud = Box{cell, cell}.grown(geometry.active());
            if (!window.contains(cloud.shifted(shift_into(window, cloud, geometry))))
                add_atomically(findings->sampled_strays, 1);
        }
        return boxes[box].contains(cell) && (finer == nullptr || finer->find(finer->mesh.cell_of(position)) < 0);
    }

    ASHLAR_INLINE void operator()(int item, Tile tile, std::byte* scratch) const {
        ASHLAR_PER_THREAD(item);
        const Bin bin = bins[item];
        const int end = lesser(bin.end, count);
        // The suspects of a bin are gathered first, so that it takes a single turn at the one counter for all.
        int& found = *reinterpret_cast<int*>(scratch);
        int& start = *(reinterpret_cast<int*>(scratch) + 1);
        int* const own = suspects + count + bin.first;
        tile.for_each_index(0, 1, [&](int /*once*/) { found = 0; });
        const auto look_at = [&](int n) {
            if (!is_in_place(n, bin.window)) own[next_in_tile(found)] = n;
        };
        if (is_home == nullptr) {
            tile.for_each_index(bin.first, end, look_at);
        } else {
            tile.for_each_index(ceil_divide(bin.first, stray_sample), ceil_divide(end, stray_sample),
                                [&](int sample) { look_at(stray_sample * sample); });
            // Eight marks at a time. A GPU's are exact, where a CPU's may miss a particle that is at home.
            tile.for_each_index(bin.first / 8, ceil_divide(end, 8), [&](int word) {
                std::uint64_t marks = 0;
                __builtin_memcpy(&marks, __builtin_assume_aligned(is_home + 8 * std::int64_t{word}, 8), 8);
                if (marks == 0x0101010101010101) return;
                for (int n = 8 * word; n < lesser(8 * word + 8, end); ++n, marks >>= 8)
                    if (n >= bin.first && (marks & 1) == 0 && n % stray_sample != 0 &&
                        (gpu_build || !is_in_place(n, bin.window)))
                        own[next_in_tile(found)] = n;
            });
        }
        if (found == 0) return;
        tile.for_each_index(0, 1, [&](int /*once*/) { start = add_atomically(findings->suspects, found); });
        tile.for_each_index(0, found, [&](int n) { suspects[start + n] = own[n]; });
    }
};

// Applies the walls to a suspect, and finds its box.
struct Relocate {
    ParticleArrays arrays;
    Enclosure enclosure;
    LevelRange range;
    int level;
    int rank;
    bool has_new_boxes;
    const int* suspects;  // null for all particles
    Findings* findings;
    int* leavers;

    ASHLAR_INLINE void blame(int n, int fault) const {
        raise_atomically(findings->faults[fault], ~std::uint64_t(arrays.ids[n]));
        arrays.boxes[n] = unplaced;
    }

    ASHLAR_INLINE void dismiss(int n, Status status) const {
        arrays.boxes[n] = status;
        leavers[add_atomically(findings->leavers, 1)] = n;
    }

    ASHLAR_INLINE void reverse(int n, Index axes) const {
        for (int number = 0; number < arrays.attribute_count; ++number) {
            const AttributeArray& array = arrays.attributes[number];
            if (array.along < 0 || axes[array.along] == 0) continue;
            if (array.type == ValueType::float64)
                static_cast<double*>(array.data)[n] *= -1;
            else if (array.type == ValueType::float32)
                static_cast<float*>(array.data)[n] *= -1;
            else
                static_cast<unsigned*>(array.data)[n] *= ~0U;
        }
    }

    ASHLAR_INLINE void operator()(std::int64_t turn) const {
        const int n = suspects != nullptr ? suspects[turn] : int(turn);
        if (arrays.boxes[n] == removed || arrays.boxes[n] == absorbed) return dismiss(n, Status(arrays.boxes[n]));
        Point given = arrays.position(n);
        if (!std::isfinite(given.x) || !std::isfinite(given.y) || !std::isfinite(given.z)) return blame(n, not_finite);

        const Index turned = enclosure.cross_singular_sides(given);
        Index reversed;
        int unset_side = -1;
        bool is_absorbed = false;
        const auto confine = [&](int axis, const Interval& interval) {
            const Interval::Outcome outcome = interval.confine(given[axis]);
            reversed = reversed.with(axis, int{outcome.is_reversed} ^ turned[axis]);
            if (outcome.crossed < 0) return outcome.x;
            if ((outcome.crossed == 0 ? interval.low_wall : interval.high_wall) == WallAction::absorb)
                is_absorbed = true;
            else
                unset_side = 2 * axis + outcome.crossed;
            return outcome.x;
        };
        const Point confined{confine(0, enclosure.x), confine(1, enclosure.y), confine(2, enclosure.z)};
        if (unset_side >= 0 && !is_absorbed) return blame(n, first_side + unset_side);
        if (reversed != 0) reverse(n, reversed);
        arrays.set_position(n, confined);
        if (is_absorbed) return dismiss(n, absorbed);

        const Destination to = range.find(arrays.position(n));
        if (to.level == level && to.home.rank == rank) {
            arrays.boxes[n] = to.home.local_box;
        } else if (to.level >= 0) {
            dismiss(n, leaving);
        } else {
            // It waits beside its box for the coarser level, and so is not wrapped yet.
            const auto unwrapped = [&](int axis, const Interval& interval) {
                return interval.is_periodic ? given[axis] : confined[axis];
            };
            const Point waiting{unwrapped(0, enclosure.x), unwrapped(1, enclosure.y), unwrapped(2, enclosure.z)};
            arrays.set_position(n, waiting);
            if (level != range.first || has_new_boxes || arrays.boxes[n] < 0 ||
                !is_near(range.finders[range.first].mesh.uniform, waiting))
                blame(n, too_far);
        }
    }
};

}  // namespace

#if !ASHLAR_GPU
ASHLAR_FLATTEN void mark_those_at_home(const HomeTest& test, const ParticleArrays& arrays, int first, int end) {
    test.mark(arrays, first, end);
}
#endif

Leavers find_leavers(Population& all, int level, const LevelRange& range, const std::uint8_t* is_home) {
    Population::OnLevel& here = *all.levels[level];
    const Store& store = here.store;
    const Runtime& runtime = all.runtime();
    const bool has_new_boxes = std::exchange(here.has_new_boxes, false) || level > all.finest();
    Leavers departure{level};
    if (store.count() == 0) return departure;

    DeviceArray<Findings> findings(runtime, 1);
    findings.set_to_zero();
    DeviceArray<int> suspects;
    departure.findings.suspects = store.count();
    if (!has_new_boxes && all.hierarchy[level].layout.local_count() > 0) {
        suspects = DeviceArray<int>(runtime, 2 * std::size_t(store.count()));
        const BoxFinder& finder = BoxFinder::of(all.hierarchy[level].layout);
        const WorkList& bins = here.bins.work_list(store);
        launch_tiles("particles: screen", bins, 2 * sizeof(int),
                     Screen{store.arrays(), store.count(), here.bins.list(), finder.mesh, finder.local_boxes,
                            level < range.last ? range.finders + level + 1 : nullptr, is_home, findings.data(),
                            suspects.data()});
        departure.findings = findings.to_host().front();
        if (departure.findings.suspects == 0) return departure;
    }
    departure.leavers = DeviceArray<int>(runtime, departure.findings.suspects);
    for_each_index(
        "particles: place", runtime, departure.findings.suspects,
        Relocate{store.arrays(), Enclosure::of(all.hierarchy.coarsest_geometry(), all.spec), range, level,
                 runtime.ranks().rank(), has_new_boxes, suspects.data(), findings.data(), departure.leavers.data()});
    departure.findings = findings.to_host().front();
    return departure;
}

}  // namespace ashlar::detail::inline particles
