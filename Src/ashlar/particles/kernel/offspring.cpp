#include "ashlar/particles/kernel/offspring.hpp"

#include <algorithm>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/device/backend/sorted_keys.hpp"
#include "ashlar/device/for_each_index.hpp"
#include "ashlar/device/launch/per_thread.hpp"
#include "ashlar/particles/kernel/new_particles.hpp"
#include "ashlar/particles/storage/attribute_tags.hpp"
#include "ashlar/particles/storage/ordering.hpp"
#include "ashlar/particles/storage/population.hpp"
#include "ashlar/particles/storage/straightening.hpp"

namespace ashlar::detail::inline particles {
namespace {

struct Census {
    std::uint64_t negative;  // the complement of the lowest identifier with such a count
    std::uint64_t most_in_cell;
};

struct FlagParents {
    const int* counts;
    const std::int64_t* ids;
    std::uint8_t* flags;
    Census* census;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        flags[n] = counts[n] > 0 ? 1 : 0;
        if (counts[n] < 0) raise_atomically(census->negative, ~std::uint64_t(ids[n]));
    }
};

// The parents of a level, in order of cell and identifier.
struct Families {
    const std::uint64_t* keys;
    const std::int64_t* parents;
    std::int64_t count;
    std::int64_t* starts;  // of each one's children, and then their end

    ASHLAR_INLINE std::int64_t start_in_cell(std::int64_t family) const {
        return starts[family] - starts[count_below(keys, count, keys[family])];
    }
};

struct CountChildren {
    Families families;
    const int* counts;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        families.starts[n] = n < families.count ? counts[families.parents[n]] : 0;
    }
};

struct FindFullestCell {
    Families families;
    Census* census;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        if (n + 1 < families.count && families.keys[n + 1] == families.keys[n]) return;
        raise_atomically(census->most_in_cell, families.start_in_cell(n) + families.starts[n + 1] - families.starts[n]);
    }
};

struct CopyParents {
    Families families;
    ParticleArrays from;
    ParticleArrays to;
    const int* sources;  // for each attribute of the children: that of the parents, or -1
    Straightening mesh;
    Box cells;
    std::int64_t first_id;
    std::int64_t stride;
    int first;
    Offspring::Origin* origins;

    ASHLAR_INLINE void operator()(std::int64_t family) const {
        const std::int64_t parent = families.parents[family];
        const Point position = from.position(parent);
        const std::int64_t id =
            first_id + cells.ordinal(per_thread(mesh).cell_of(position)) * stride + families.start_in_cell(family);
        for (int number = 0; number < families.starts[family + 1] - families.starts[family]; ++number) {
            const std::int64_t turn = families.starts[family] + number;
            const std::int64_t n = first + turn;
            origins[turn] = {int(parent), number};
            to.ids[n] = id + number;
            to.boxes[n] = from.boxes[parent];
            to.set_position(n, position);
            for (int attribute = 0; attribute < to.attribute_count; ++attribute) {
                if (sources[attribute] < 0) continue;
                const void* values = from.attributes[sources[attribute]].data;
                void* copies = to.attributes[attribute].data;
                if (to.attributes[attribute].type == ValueType::float64)
                    static_cast<std::int64_t*>(copies)[n] = static_cast<const std::int64_t*>(values)[parent];
                else
                    static_cast<int*>(copies)[n] = static_cast<const int*>(values)[parent];
            }
        }
    }
};

struct CountOnce {
    int* counts;

    ASHLAR_INLINE void operator()(std::int64_t n) const { counts[n] = counts[n] != 0 ? 1 : 0; }
};

struct RemoveCounted {
    const int* counts;
    int* boxes;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        if (counts[n] != 0) boxes[n] = removed;
    }
};

struct PlannedLevel {
    Ordering parents;
    DeviceArray<std::int64_t> starts;
    std::int64_t children = 0;
    std::int64_t stride = 0;
    std::int64_t first_id = 0;

    [[nodiscard]] Families families() {
        return {parents.keys.data(), parents.numbers.data(), std::ssize(parents.keys), starts.data()};
    }
};

PlannedLevel plan_level(const Population& parents, int level, const int* counts) {
    const char* label = "particles: count children";
    const Runtime& runtime = parents.runtime();
    const Store& store = parents.levels[level]->store;
    DeviceArray<Census> census(runtime, 1);
    census.set_to_zero();
    DeviceArray<std::uint8_t> flags(runtime, store.count());
    for_each_index(label, runtime, store.count(), FlagParents{counts, store.arrays().ids, flags.data(), census.data()});
    PlannedLevel plan{Ordering::of(parents, level, Ordering::By::cell, &flags), {}};
    plan.starts = DeviceArray<std::int64_t>(runtime, plan.parents.keys.size() + 1);
    for_each_index(label, runtime, std::ssize(plan.starts), CountChildren{plan.families(), counts});
    plan.children = counts_to_starts(runtime, plan.starts);
    for_each_index(label, runtime, plan.families().count, FindFullestCell{plan.families(), census.data()});
    const Census found = census.to_host().front();
    const std::int64_t id =
        runtime.ranks().min(found.negative != 0 ? std::int64_t(~found.negative) : Species::last_id + 1);
    if (id <= Species::last_id)
        fail("particle {} of species '{}' is to have a negative number of children", id, parents.spec.name);
    plan.stride = runtime.ranks().max(std::int64_t(found.most_in_cell));
    return plan;
}

std::vector<int> shared_attributes(const Population& children, const Population& parents, int uncopied) {
    std::vector<int> sources;
    for (const AttributeSpec& attribute : children.attributes) {
        const auto found = std::ranges::find(parents.attributes, attribute.name, &AttributeSpec::name);
        const int source = found != parents.attributes.end() ? int(found - parents.attributes.begin()) : -1;
        if (source >= 0 && found->type != attribute.type)
            fail("species '{}' and '{}' both have '{}', but of different types, so it cannot be copied",
                 parents.spec.name, children.spec.name, attribute.name);
        sources.push_back(source == uncopied ? -1 : source);
    }
    return sources;
}

}  // namespace

void prepare_offspring(const char* label, const Species& children, const Species& parents) {
    if (&children.hierarchy().levels() != &parents.hierarchy().levels())
        fail("'{}' cannot make species '{}' from '{}', which is on another hierarchy", label, children.spec().name,
             parents.spec().name);
    for (const Species* species : {&children, &parents}) {
        species->population().require_one_time("make particles from particles");
        species->population().require_redistributed("make particles from particles");
    }
}

std::vector<Offspring> append_offspring(Species& children, const Species& parents,
                                        const std::vector<const int*>& counts, int uncopied) {
    Population& all = children.population();
    const Runtime& runtime = all.runtime();
    const DeviceArray<int> sources(runtime, shared_attributes(all, parents.population(), uncopied));

    // Whatever can be refused is refused before any particle exists.
    std::vector<PlannedLevel> plans;
    std::int64_t next_id = all.next_id;
    for (const Level& level : all.hierarchy.levels()) {
        PlannedLevel& plan = plans.emplace_back(plan_level(parents.population(), level, counts[level]));
        const Index extent = hull_of(level.layout).extent();
        plan.first_id = all.take_ids(next_id, double(extent.x) * extent.y * extent.z, plan.stride);
        runtime.ranks().together([&] { all.levels[level]->store.reserve_for(plan.children); });
    }
    all.next_id = next_id;

    std::vector<Offspring> made;
    std::int64_t born = 0;
    for (const Level& level : all.hierarchy.levels()) {
        PlannedLevel& plan = plans[level];
        Store& store = all.levels[level]->store;
        made.push_back({store.grow_by(plan.children), DeviceArray<Offspring::Origin>(runtime, plan.children)});
        for_each_index("particles: copy parents", runtime, plan.families().count,
                       CopyParents{plan.families(), parents.population().levels[level]->store.arrays(), store.arrays(),
                                   sources.data(), Straightening::of(level.layout), hull_of(level.layout),
                                   plan.first_id, plan.stride, made.back().first, made.back().origins.data()});
        born += plan.children;
    }
    born = runtime.ranks().sum(born);
    all.tally.created += born;
    all.tally.present += born;
    return made;
}

std::vector<Offspring> append_offspring(Species& children, const Species& parents, Attribute<int> counts) {
    if (!has_attribute(parents.attributes(), counts.number, counts.tag))
        refuse_attribute("the count of children in species '" + parents.spec().name + "'", counts.tag);
    std::vector<const int*> by_level;
    for (const auto& level : parents.population().levels)
        by_level.push_back(static_cast<const int*>(level->store.values_of(counts.number)));
    return append_offspring(children, parents, by_level, counts.number);
}

std::int64_t transfer_counted(const char* label, Species& from, Species& to, std::vector<DeviceArray<int>> counts) {
    if (&from == &to) fail("'{}' transfers species '{}' to itself", label, from.spec().name);
    std::vector<const int*> by_level;
    for (DeviceArray<int>& level : counts) {
        for_each_index(label, from.hierarchy().runtime(), std::ssize(level), CountOnce{level.data()});
        by_level.push_back(level.data());
    }
    const std::int64_t before = to.tally().created;
    append_offspring(to, from, by_level);
    ParticleRequest losing(label, {.species = &from, .level = {}, .may_move = true});
    ParticleRequest gaining(label,
                            {.species = &to, .level = {}, .may_write = true, .may_move = true, .is_birth = true});
    while (losing.next_level())
        for_each_index(label, losing.runtime(), losing.store().count(),
                       RemoveCounted{by_level[losing.level()], losing.store().arrays().boxes});
    ParticleRequest::finish_both(losing, &gaining);
    return to.tally().created - before;
}

}  // namespace ashlar::detail::inline particles
