#include "ashlar/particles/neighbours.hpp"

#include "ashlar/base/support/fail.hpp"
#include "ashlar/device/algorithms.hpp"
#include "ashlar/device/backend/sorted_keys.hpp"
#include "ashlar/device/for_each_index.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/particles/neighbours/cubes.hpp"
#include "ashlar/particles/neighbours/ghosts.hpp"

namespace ashlar {
namespace {

using detail::ConstRecords;
using detail::Cube;
using detail::Cubes;
using detail::fail;

constexpr std::int64_t most_items = 2'000'000'000;

// The keys for two sorts in turn, which order the rows by identifier and then image. `order` then holds the row of each
// place in that order.
struct MakeIdKeys {
    bool of_image;
    ConstRecords records;
    std::int64_t* order;
    std::uint64_t* keys;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        if (of_image) order[n] = n;
        keys[n] = of_image ? records[n].place() : records[order[n]].id();
    }
};

// The keys for a sort along each axis in turn, from x on, which orders those places by cube.
struct MakeCubeKeys {
    int axis;
    ConstRecords records;
    Cubes cubes;
    const std::int64_t* order;
    std::int64_t* places;
    std::uint64_t* keys;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        if (axis == 0) places[n] = n;
        keys[n] = cubes.number(axis, records[order[places[n]]].position()[axis]);
    }
};

struct ListCubes {
    ConstRecords records;
    Cubes cubes;
    const std::int64_t* order;
    const std::int64_t* places;
    Cube* sorted;

    ASHLAR_INLINE void operator()(std::int64_t n) const { sorted[n] = cubes.of(records[order[places[n]]].position()); }
};

// Counts each particle's neighbours into `starts`, or, given `pairs`, lists them as sort keys.
struct FindPairs {
    detail::ParticleArrays own;
    std::int64_t first_row;  // of those, among all levels
    bool are_records;        // whether they are the records with those rows
    ConstRecords records;
    std::int64_t count;
    Cubes cubes;
    double cutoff_squared;
    const Cube* sorted;
    const std::int64_t* places;
    const std::int64_t* order;
    int place_bits;
    std::int64_t* starts;
    std::uint64_t* pairs;
    std::int64_t* rows;

    ASHLAR_INLINE void operator()(std::int64_t turn) const {
        const std::int64_t row = first_row + turn;
        const Point here = own.position(turn);
        const Cube low = cubes.lowest_near(here);
        const Cube high = cubes.highest_near(here);
        std::int64_t next = pairs != nullptr ? starts[row] : 0;
        for (std::uint64_t z = low.z; z <= high.z; ++z) {
            for (std::uint64_t y = low.y; y <= high.y; ++y) {
                const Cube end{high.x + 1, y, z};
                for (std::int64_t n = count_before(sorted, count, {low.x, y, z}); n < count && sorted[n] < end; ++n) {
                    const std::int64_t other = order[places[n]];
                    const Point there = records[other].position();
                    if ((are_records && other == row) ||
                        square(there.x - here.x) + square(there.y - here.y) + square(there.z - here.z) >=
                            cutoff_squared)
                        continue;
                    if (pairs != nullptr) {
                        pairs[next] = std::uint64_t(row) << place_bits | std::uint64_t(places[n]);
                        rows[next] = other;
                    }
                    ++next;
                }
            }
        }
        if (pairs == nullptr) starts[row] = next;
    }
};

struct Narrow {
    const std::int64_t* from;
    int* to;
    ASHLAR_INLINE void operator()(std::int64_t n) const { to[n] = int(from[n]); }
};

const detail::Population& ready(const Species& species, double cutoff) {
    const Geometry& geometry = species.hierarchy().coarsest_geometry();
    if (!std::isnormal(cutoff) || cutoff < 1e-150 || cutoff > 1e150)
        fail("the neighbours of species '{}' were given the cutoff {}; give a distance above zero", species.spec().name,
             cutoff);
    for (int axis = 0; axis < 3; ++axis)
        if (geometry.periodic()[axis] != 0 && cutoff > geometry.hi()[axis] - geometry.lo()[axis])
            fail("the cutoff {} for species '{}' is longer than the periodic {} axis", cutoff, species.spec().name,
                 "xyz"[axis]);
    species.population().require_redistributed("find neighbours");
    return species.population();
}

}  // namespace

struct Neighbours::State {
    /// A species as it was when the lists were made.
    struct Listed {
        const detail::Population& all;
        std::int64_t arrangement = all.arrangement;
        std::size_t attribute_count = all.attributes.size();
        std::shared_ptr<const int> keeps_order = all.keeps_order;
    };

    Listed own;
    Listed others;
    detail::GhostedCopy copy;                 // of the others
    std::vector<std::int64_t> first_rows{0};  // of each level's own particles, and then their end
    DeviceArray<std::int64_t> starts{};
    DeviceArray<int> rows{};

    void find_pairs(double cutoff);
    void require_current(const std::string& user) const {
        for (const Listed* listed : {&own, &others})
            if (listed->arrangement != listed->all.arrangement ||
                listed->attribute_count != listed->all.attributes.size())
                fail(
                    "{} uses neighbours of species '{}' that were found before its particles were last moved, sorted, "
                    "regridded or given an attribute; make them again",
                    user, listed->all.spec.name);
    }
};

void Neighbours::State::find_pairs(double cutoff) {
    const detail::Population& all = others.all;
    const Runtime& runtime = all.runtime();
    const Geometry& geometry = all.hierarchy.coarsest_geometry();
    const auto require_room = [&](std::int64_t items) {
        const std::int64_t most = runtime.ranks().max(items);
        if (most > most_items)
            fail(
                "the neighbours of species '{}' need {} entries on one rank, which may have {}; use a shorter cutoff "
                "or more ranks",
                all.spec.name, most, most_items);
    };
    const std::int64_t count = copy.count();
    require_room(count);
    DeviceArray<std::int64_t> order(runtime, count);
    DeviceArray<std::uint64_t> keys(runtime, count);
    DeviceArray<std::int64_t> places(runtime, count);
    const auto sort = [&](const auto& make_keys, DeviceArray<std::int64_t>& values, int bits) {
        for_each_index("neighbours: sort keys", runtime, count, make_keys);
        sort_by_key(runtime, keys.span(), values.span(), bits);
    };
    sort(MakeIdKeys{true, copy.records(), order.data(), keys.data()}, order, 5);
    sort(MakeIdKeys{false, copy.records(), order.data(), keys.data()}, order,
         int(std::bit_width(std::uint64_t(all.next_id))));
    const Cubes cubes(geometry, cutoff);
    for (int axis = 0; axis < geometry.dimensions(); ++axis)
        sort(MakeCubeKeys{axis, copy.records(), cubes, order.data(), places.data(), keys.data()}, places,
             cubes.bits(axis));
    keys = {};
    DeviceArray<Cube> sorted(runtime, count);
    for_each_index("neighbours: list cubes", runtime, count,
                   ListCubes{copy.records(), cubes, order.data(), places.data(), sorted.data()});

    for (const auto& level : own.all.levels) first_rows.push_back(first_rows.back() + level->store.count());
    require_room(first_rows.back());
    starts = DeviceArray<std::int64_t>(runtime, first_rows.back() + 1);
    starts.set_to_zero();
    const auto place_bits = int(std::bit_width(std::uint64_t(count) | 1));
    FindPairs find{{},
                   0,
                   &own.all == &all,
                   copy.records(),
                   count,
                   cubes,
                   square(cutoff),
                   sorted.data(),
                   places.data(),
                   order.data(),
                   place_bits,
                   starts.data(),
                   nullptr,
                   nullptr};
    const auto search = [&](const char* label) {
        for (std::size_t level = 0; level < own.all.levels.size(); ++level) {
            find.own = own.all.levels[level]->store.arrays();
            find.first_row = first_rows[level];
            for_each_index(label, runtime, own.all.levels[level]->store.count(), find);
        }
    };
    search("neighbours: count");
    const std::int64_t total = detail::counts_to_starts(runtime, starts);
    require_room(total);
    DeviceArray<std::uint64_t> pairs(runtime, total);
    DeviceArray<std::int64_t> wide_rows(runtime, total);
    find.pairs = pairs.data();
    find.rows = wide_rows.data();
    if (total > 0) search("neighbours: list");
    sort_by_key(runtime, pairs.span(), wide_rows.span(),
                place_bits + int(std::bit_width(std::uint64_t(first_rows.back()) | 1)));
    rows = DeviceArray<int>(runtime, total);
    for_each_index("neighbours: list", runtime, total, Narrow{wide_rows.data(), rows.data()});
}

Neighbours::Neighbours(const Species& species, const Species& others, double cutoff) : others_(&others) {
    if (&species.hierarchy().levels() != &others.hierarchy().levels())
        fail("species '{}' cannot have neighbours of '{}', which is on another hierarchy", species.spec().name,
             others.spec().name);
    if (const Geometry& geometry = species.hierarchy().coarsest_geometry();
        geometry.coordinates() != Coordinates::cartesian)
        geometry.require_uniform("a search for neighbours");
    const detail::Population& own = ready(species, cutoff);
    const detail::Population& all = ready(others, cutoff);
    state_ = std::make_shared<State>(State{{own}, {all}, {all, cutoff}});
    state_->find_pairs(cutoff);
}

Neighbours::Neighbours(Neighbours&&) noexcept = default;
Neighbours& Neighbours::operator=(Neighbours&&) noexcept = default;
Neighbours::~Neighbours() = default;

void Neighbours::refresh() {
    state_->require_current("refresh");
    state_->copy.refresh(state_->others.all);
}

ParticleTable Neighbours::ghosts() const {
    state_->require_current("ghosts()");
    const detail::GhostedCopy& copy = state_->copy;
    std::vector<std::int64_t> words((copy.count() - copy.own_count()) * copy.records().width);
    if (!words.empty())
        state_->others.all.runtime().device().download(words.data(), copy.records()[copy.own_count()].words,
                                                       words.size() * sizeof(std::int64_t));
    return ParticleTable(state_->others.all.attributes, std::move(words)).sorted();
}

detail::NeighbourSource Neighbours::source_for(const detail::ParticleRequest& request) const {
    const std::string user = fmt::format("kernel '{}'", request.label());
    if (&request.species().population() != &state_->own.all)
        fail("{} runs over species '{}', but was given the neighbours of '{}'", user, request.species().spec().name,
             state_->own.all.spec.name);
    state_->require_current(user);
    return {state_->copy.records(), state_->starts.data() + state_->first_rows[request.level()], state_->rows.data(),
            state_->others.all.levels.front()->store.arrays()};
}

detail::NeighbourSource detail::particles::source_of(ParticleRequest& request, const NeighbourAccess& access) {
    return access.neighbours->source_for(request);
}

}  // namespace ashlar
