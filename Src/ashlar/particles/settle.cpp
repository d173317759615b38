// One pass over the positions finds the particles that are out of place. All later work is on those alone.

#include <utility>

#include "ashlar/base/fail.hpp"
#include "ashlar/device/launch.hpp"
#include "ashlar/device/tile_counters.hpp"
#include "ashlar/particles/box_finder.hpp"
#include "ashlar/particles/enclosure.hpp"
#include "ashlar/particles/migration.hpp"
#include "ashlar/particles/shape.hpp"

namespace ashlar::detail {
namespace {

// After these come the six sides, for a wall that has no action.
enum Fault : std::uint8_t { not_finite, too_far, first_side, fault_count = first_side + 6 };

// What the kernels tell the host about one level.
struct Findings {
    int suspects;
    int leavers;
    int sampled_strays;
    std::uint64_t faults[fault_count];  // the complement of the lowest identifier at fault
};

constexpr int stray_sample = 256;

struct Destination {
    int level;  // -1 if there is none
    BoxFinder::Home home;
};

// The levels among which particles may be handed.
struct Range {
    const BoxFinder* finders;  // of all levels
    int first;
    int last;

    ASHLAR_INLINE Destination find(Point position) const {
        for (int level = last; level >= first; --level) {
            const BoxFinder& finder = finders[level];
            const int box = finder.find(cell_of(finder.geometry, position));
            if (box >= 0) return {level, finder.homes[box]};
        }
        return {-1, {}};
    }
};

// Lists the particles that are not plainly in place. It is kept small, because it meets them all.
struct Screen {
    ParticleArrays arrays;
    int count;
    const Bin* bins;
    Geometry geometry;
    const Box* boxes;
    const BoxFinder* finer;  // null if no finer level may take any
    Findings* findings;
    int* suspects;

    ASHLAR_SELDOM bool is_in_place(int n, const Box& window) const {
        const Point position = arrays.position(n);
        const int box = arrays.boxes[n];
        const auto inside = [&](int axis) {
            return std::isfinite(position[axis]) && position[axis] >= geometry.lo()[axis] &&
                   position[axis] < geometry.hi()[axis];
        };
        if (box < 0 || !(inside(0) && inside(1) && inside(2))) return false;
        const Index cell = cell_of(geometry, position);
        if (n % stray_sample == 0 && !window.empty()) {
            const Box cloud = Box{cell, cell}.grown(geometry.active());
            if (!window.contains(cloud.shifted(shift_into(window, cloud, geometry))))
                add_atomically(findings->sampled_strays, 1);
        }
        return boxes[box].contains(cell) && (finer == nullptr || finer->find(cell_of(finer->geometry, position)) < 0);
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
        const Box home = boxes[bin.box].shifted(-geometry.domain().lo);
        arrays.with_positions([&](const auto& position_of) {
            const auto is_home = [position_of, home, mesh = geometry, box_of = arrays.boxes, box = bin.box](int n) {
                // This first look pays only in vectors.
                if (gpu_build) return 0;
                const auto along = [&](int axis) {
                    const double x = position_of(n)[axis];
                    const double low = mesh.lo()[axis];
                    const double high = mesh.hi()[axis];
                    const double cells = (greater(lesser(x, high), low) - low) * mesh.inverse_spacing()[axis];
                    return (int{x >= low} & int{x < high} & int{cells >= home.lo[axis]} &
                            int{cells < home.hi[axis] + 1}) |
                           (1 - mesh.active()[axis]);
                };
                return int{box_of[n] == box} & along(0) & along(1) & along(2);
            };
            tile.for_each_index(bin.first, end, is_home, [&](int n, int is_at_home) {
                if (is_at_home != 0 && finer == nullptr && n % stray_sample != 0) [[likely]]
                    return;
                if (!is_in_place(n, bin.window)) own[next_in_tile(found)] = n;
            });
        });
        if (found == 0) return;
        tile.for_each_index(0, 1, [&](int /*once*/) { start = add_atomically(findings->suspects, found); });
        tile.for_each_index(0, found, [&](int n) { suspects[start + n] = own[n]; });
    }
};

// Applies the walls to a suspect, and finds its box.
struct Rehouse {
    ParticleArrays arrays;
    Enclosure enclosure;
    Range range;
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
        if (arrays.boxes[n] == removed) return dismiss(n, removed);
        const Point given = arrays.position(n);
        if (!std::isfinite(given.x) || !std::isfinite(given.y) || !std::isfinite(given.z)) return blame(n, not_finite);

        Index reversed;
        int unset_side = -1;
        bool is_absorbed = false;
        const auto confine = [&](int axis, const Interval& interval) {
            const Interval::Outcome outcome = interval.confine(given[axis]);
            reversed = reversed.with(axis, int{outcome.is_reversed});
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
                !is_near(range.finders[range.first].geometry, waiting))
                blame(n, too_far);
        }
    }
};

struct PackLeavers {
    ParticleArrays arrays;
    Range range;
    const int* leavers;
    Migration::Luggage luggage;
    std::int64_t first_row;

    ASHLAR_INLINE void operator()(std::int64_t turn) const {
        const int n = leavers[turn];
        const std::int64_t row = first_row + turn;
        pack(arrays, n, luggage.records[row]);
        if (arrays.boxes[n] != leaving) return luggage.discard(row, Status(arrays.boxes[n]));
        const Destination to = range.find(arrays.position(n));
        luggage.records[row].place() = to.home.local_box;
        luggage.address(row, to.home.rank, to.level);
    }
};

struct Departure {
    int level;
    Findings findings{};
    DeviceArray<int> leavers{};
};

Departure find_leavers(Population& all, int level, const Range& range) {
    Population::OnLevel& here = *all.levels[level];
    const Store& store = here.store;
    const Runtime& runtime = all.runtime();
    const bool has_new_boxes = std::exchange(here.has_new_boxes, false) || level > all.finest();
    Departure departure{level};
    if (store.count() == 0) return departure;

    DeviceArray<Findings> findings(runtime, 1);
    findings.set_to_zero();
    DeviceArray<int> suspects;
    departure.findings.suspects = store.count();
    if (!has_new_boxes && all.hierarchy[level].layout.local_count() > 0) {
        suspects = DeviceArray<int>(runtime, 2 * std::size_t(store.count()));
        const BoxFinder& finder = BoxFinder::of(all.hierarchy[level].layout);
        const Sweep& bins = here.bins.sweep(store);
        launch_tiles(
            "particles: screen", bins, 2 * sizeof(int),
            Screen{store.arrays(), store.count(), here.bins.list(), finder.geometry, finder.local_boxes,
                   level < range.last ? range.finders + level + 1 : nullptr, findings.data(), suspects.data()});
        departure.findings = findings.to_host().front();
        if (departure.findings.suspects == 0) return departure;
    }
    departure.leavers = DeviceArray<int>(runtime, departure.findings.suspects);
    for_each_index(
        "particles: place", runtime, departure.findings.suspects,
        Rehouse{store.arrays(), Enclosure::of(all.hierarchy.coarsest_geometry(), all.spec), range, level,
                runtime.ranks().rank(), has_new_boxes, suspects.data(), findings.data(), departure.leavers.data()});
    departure.findings = findings.to_host().front();
    return departure;
}

void migrate(Population& all, const std::vector<Departure>& departures, const Range& range, std::int64_t count) {
    Migration migration(all, count);
    std::int64_t row = 0;
    for (const Departure& departure : departures) {
        Store& store = all.levels[departure.level]->store;
        for_each_index("particles: pack", all.runtime(), departure.findings.leavers,
                       PackLeavers{store.arrays(), range, departure.leavers.data(), migration.luggage(), row});
        store.erase(departure.leavers.data(), departure.findings.leavers);
        row += departure.findings.leavers;
    }
    migration.deliver();
}

// Particles at fault have found no box, and are kept on the coarsest level.
void drop_removed_levels(Population& all) {
    for (; std::ssize(all.levels) > all.hierarchy.level_count(); all.levels.pop_back()) {
        const Store& store = all.levels.back()->store;
        DeviceArray<std::int64_t> words(all.runtime(), std::size_t(store.count()) * all.record_width());
        store.pack_all({words.data(), all.record_width()});
        all.levels.front()->store.append({words.data(), all.record_width()}, store.count());
    }
}

// Some rank has found a fault.
void refuse(const Population& all, const std::vector<Departure>& departures) {
    for (int fault = 0; fault < fault_count; ++fault) {
        std::uint64_t mark = 0;
        for (const Departure& departure : departures) mark = greater(mark, departure.findings.faults[fault]);
        const std::int64_t id = all.runtime().ranks().min(mark != 0 ? std::int64_t(~mark) : Species::last_id + 1);
        if (id > Species::last_id) continue;
        const std::string particle = fmt::format("particle {} of species '{}'", id, all.spec.name);
        if (fault == not_finite) fail("{} has a position that is NaN or infinite; check what moved it", particle);
        if (fault == too_far)
            fail(
                "{} has left its level by too far to wait for a coarser one; take shorter steps, or set amr.subcycle = "
                "0 "
                "and move all levels at once",
                particle);
        const Side side = Side::numbered(fault - first_side);
        fail(
            "{} has crossed the {} {} side, where the species has no wall; set its `walls` to reflect or absorb, or "
            "make the axis periodic (mesh.periodic)",
            particle, side.is_high ? "high" : "low", "xyz"[side.axis]);
    }
}

}  // namespace

void settle(Population& all, int first, int last) {
    const DeviceArray<BoxFinder> finders = BoxFinder::of_levels(all.hierarchy);
    const Range range{finders.data(), first, last};
    const bool is_whole = first == 0 && last == all.finest();
    const bool was_faulty = std::exchange(all.is_faulty, true);
    all.placement = Population::Placement::by_level;
    ++all.arrangement;

    std::vector<Departure> departures;
    std::int64_t leavers = 0;
    std::int64_t faults = 0;
    for (int level = first; level <= (last == all.finest() ? int(all.levels.size()) - 1 : last); ++level) {
        const Findings& findings = departures.emplace_back(find_leavers(all, level, range)).findings;
        leavers += findings.leavers;
        for (const std::uint64_t mark : findings.faults) faults += mark != 0 ? 1 : 0;
    }
    std::int64_t totals[] = {leavers, faults};
    all.runtime().ranks().sum(totals);
    if (totals[0] > 0) migrate(all, departures, range, leavers);
    drop_removed_levels(all);
    if (totals[1] > 0) refuse(all, departures);
    if (was_faulty && !is_whole) return;

    all.is_faulty = false;
    if (is_whole) all.placement = Population::Placement::settled;
    for (int level = first; level <= last; ++level) {
        const Findings& findings = departures[level - first].findings;
        all.levels[level]->bins.after_move(all.levels[level]->store, all.hierarchy[level].layout,
                                           std::int64_t{stray_sample} * findings.sampled_strays);
    }
}

}  // namespace ashlar::detail
