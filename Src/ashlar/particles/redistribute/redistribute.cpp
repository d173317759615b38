// Sends the particles that have left their rank or level to where they belong.

#include <utility>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/device/for_each_index.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/device/launch/tile_counters.hpp"
#include "ashlar/particles/cell_of.hpp"
#include "ashlar/particles/redistribute/box_finder.hpp"
#include "ashlar/particles/redistribute/leavers.hpp"
#include "ashlar/particles/redistribute/migration.hpp"

namespace ashlar::detail::inline particles {
namespace {

struct AddressLeavers {
    ParticleArrays arrays;
    LevelRange range;
    const int* leavers;
    Migration::SendBuffer send_buffer;
    std::int64_t first_row;

    ASHLAR_INLINE void operator()(std::int64_t turn) const {
        const int n = leavers[turn];
        const std::int64_t row = first_row + turn;
        if (arrays.boxes[n] != leaving) return send_buffer.discard(row, Status(arrays.boxes[n]));
        const Destination to = range.find(arrays.position(n));
        send_buffer.records[row].place() = to.home.local_box;
        send_buffer.address(row, to.home.rank, to.level);
    }
};

void migrate(Population& all, const std::vector<Leavers>& departures, const LevelRange& range, std::int64_t count) {
    Migration migration(all, count);
    std::int64_t row = 0;
    for (const Leavers& departure : departures) {
        Store& store = all.levels[departure.level]->store;
        const Migration::SendBuffer buffer = migration.send_buffer();
        store.pack(departure.leavers.data(), departure.findings.leavers,
                   {buffer.records[row].words, buffer.records.width});
        for_each_index("particles: address", all.runtime(), departure.findings.leavers,
                       AddressLeavers{store.arrays(), range, departure.leavers.data(), buffer, row});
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
void refuse(const Population& all, const std::vector<Leavers>& departures) {
    for (int fault = 0; fault < fault_count; ++fault) {
        std::uint64_t mark = 0;
        for (const Leavers& departure : departures) mark = greater(mark, departure.findings.faults[fault]);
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

void redistribute(Population& all, int first, int last, const std::uint8_t* is_home) {
    const LaunchBatch batch(all.runtime().device());
    const DeviceArray<BoxFinder> finders = BoxFinder::of_levels(all.hierarchy);
    const LevelRange range{finders.data(), first, last};
    const bool is_whole = first == 0 && last == all.finest();
    const bool was_faulty = std::exchange(all.is_faulty, true);
    all.placement = Population::Placement::by_level;
    ++all.arrangement;

    std::vector<Leavers> departures;
    std::int64_t leavers = 0;
    std::int64_t faults = 0;
    for (int level = first; level <= (last == all.finest() ? int(all.levels.size()) - 1 : last); ++level) {
        const Findings& findings =
            departures.emplace_back(find_leavers(all, level, range, level == last ? is_home : nullptr)).findings;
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
    if (is_whole) all.placement = Population::Placement::redistributed;
    for (int level = first; level <= last; ++level) {
        const Findings& findings = departures[level - first].findings;
        all.levels[level]->bins.after_move(all.levels[level]->store, all.hierarchy[level].layout,
                                           std::int64_t{stray_sample} * findings.sampled_strays);
    }
}

}  // namespace ashlar::detail::inline particles
