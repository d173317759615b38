#include "ashlar/particles/kernel/new_particles.hpp"

#include <algorithm>

#include "ashlar/amr/operators/coarse_fine.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/kernel/arithmetic.hpp"
#include "ashlar/mesh/kernel/in_body.hpp"
#include "ashlar/mesh/kernel/kernel_request.hpp"
#include "ashlar/mesh/measures.hpp"
#include "ashlar/particles/storage/population.hpp"

namespace ashlar::detail::inline particles {
namespace {

// The cells of a box take their places in the store in any order.
struct PlaceAtCentres {
    Views<const int> counts;
    NewParticles batch;
    int* taken;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [this, box, count = counts[box]](int i, int j, int k) {
            if (count(i, j, k) == 0) return;
            const int first = batch.first + add_atomically(*taken, count(i, j, k));
            for (int number = 0; number < count(i, j, k); ++number) {
                batch.arrays.ids[first + number] =
                    batch.first_id + batch.cells.ordinal({i, j, k}) * batch.stride + number;
                batch.arrays.boxes[first + number] = box;
                batch.arrays.set_position(first + number, position_of(batch.geometry, batch.metric, {i, j, k}));
            }
        };
    }
};

struct Count {
    Views<const int> counts;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [count = counts[box]](int i, int j, int k) { return std::uint64_t(count(i, j, k)); };
    }
};

Field<int> counts_on(const Hierarchy& hierarchy, int level, const PerCell& given) {
    const Layout& layout = hierarchy[level].layout;
    Field<int> counts(layout, {.name = "particles.counts"});
    if (given.levels != nullptr)
        copy((*given.levels)[level], counts);
    else if (given.one_level == nullptr)
        fill(counts, given.everywhere);
    else if (given.one_level->geometry().domain() == layout.geometry().domain())
        copy(*given.one_level, counts);
    set_in_body(counts, 0);
    if (level + 1 < hierarchy.level_count()) set_points(covered_cells(layout, hierarchy[level + 1].layout), counts, 0);
    return counts;
}

}  // namespace

std::vector<NewParticles> append_new_particles(Species& species, const PerCell& given) {
    Population& all = species.population();
    // Within a step only the level of the counts is touched, even where the clocks agree: the particles of the coarser
    // levels have taken the step already, and must not be handed to a level that has yet to take it.
    const bool is_local = given.one_level != nullptr && all.hierarchy.is_within_step();
    is_local ? all.require_levels("create particles") : all.require_one_time("create particles");
    const Runtime& runtime = all.runtime();
    if (given.one_level != nullptr && std::ranges::none_of(all.hierarchy.levels(), [&](const Level& level) {
            return level.geometry.domain() == given.one_level->geometry().domain();
        }))
        fail("the counts in field '{}' are on no level of species '{}'", given.one_level->name(), all.spec.name);

    // Whatever can be refused is refused before any particle exists.
    std::vector<Field<int>> counts;
    std::vector<NewParticles> batches;
    std::int64_t next_id = all.next_id;
    for (const Level& level : all.hierarchy.levels()) {
        if (is_local && level.geometry.domain() != given.one_level->geometry().domain()) continue;
        const Field<int>& here = counts.emplace_back(counts_on(all.hierarchy, level, given));
        if (minimum(here) < 0)
            fail("a cell of level {} is to get {} particles of species '{}'", level.number, minimum(here),
                 all.spec.name);
        Box cells = level.layout.boxes().front();
        for (const Box& box : level.layout.boxes()) cells = hull(cells, box);
        const auto stride = int(maximum(here));
        const std::int64_t first_id =
            all.take_ids(next_id, double(cells.extent().x) * cells.extent().y * cells.extent().z, stride);
        const auto count = std::int64_t(fold_over<WrappingSum>(
            "particles: count", KernelRequest("particles: count", reads(here)).points(), Count{here.views(0)}));
        runtime.ranks().together([&] { all.levels[level]->store.reserve_for(count); });
        batches.push_back(
            {{}, 0, int(count), level, level.geometry, metric_if_any(level.layout), cells, first_id, stride});
    }
    all.next_id = next_id;

    std::int64_t born = 0;
    for (NewParticles& batch : batches) {
        Store& store = all.levels[batch.level]->store;
        batch.first = store.grow_by(batch.count);
        batch.arrays = store.arrays();
        DeviceArray<int> taken(runtime, 1);
        taken.set_to_zero();
        const Field<int>& here = counts[batch.level - batches.front().level];
        launch("particles: create", KernelRequest("particles: create", reads(here)).points(), 1,
               PlaceAtCentres{here.views(0), batch, taken.data()});
        born += batch.count;
    }
    born = runtime.ranks().sum(born);
    all.tally.created += born;
    all.tally.present += born;
    return batches;
}

}  // namespace ashlar::detail::inline particles
