#include "ashlar/particles/kernel/new_particles.hpp"

#include <algorithm>

#include "ashlar/amr/operators/coarse_fine.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/device/for_each_index.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/device/launch/per_thread.hpp"
#include "ashlar/device/random.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/for_each.hpp"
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

struct CountWithin {
    Box cells;
    int count;

    ASHLAR_INLINE void operator()(int i, int j, int k, View<int> counts) const {
        counts(i, j, k) = cells.contains(Index(i, j, k)) ? count : 0;
    }
};

// So that a program's own numbers with the same seed are others.
std::uint64_t own_seed(const Injection& flux) { return mix_bits(flux.seed + 0x77a11 + flux.side.number()); }

struct CountThroughWall {
    Metric metric;
    Side side;
    int layer;
    double per_area;
    std::uint64_t seed;
    std::int64_t stamp;
    int level;

    ASHLAR_INLINE void operator()(int i, int j, int k, View<int> counts) const {
        const Index cell(i, j, k);
        counts(cell) = 0;
        if (cell[side.axis] != layer) return;
        const double mean =
            per_area * per_thread(metric).area(side.axis, cell.with(side.axis, layer + int{side.is_high}));
        counts(cell) = int(lesser(mean + Random(seed, stamp, level, cell).uniform(), 2e9));
    }
};

struct PlaceOnWall {
    NewParticles batch;
    Side side;
    std::uint64_t seed;
    std::int64_t stamp;

    ASHLAR_INLINE void operator()(std::int64_t turn) const {
        const std::int64_t n = batch.first + turn;
        const Birth birth = per_thread(batch).birth_of(n);
        Random random(seed + 1 + birth.number, stamp, birth.level, birth.cell);
        const Point at = birth.at({random.uniform(), random.uniform(), random.uniform()});
        const Point wall = side.is_high ? batch.geometry.hi() : batch.geometry.lo();
        batch.arrays.set_position(
            n, {side.axis == 0 ? wall.x : at.x, side.axis == 1 ? wall.y : at.y, side.axis == 2 ? wall.z : at.z});
    }
};

void count_through_wall(const Level& level, const Injection& flux, Field<int>& counts) {
    if (flux.level.value_or(level) != level) return;
    const Box domain = level.geometry.domain();
    for_each_cell(
        "particles: count", writes(counts),
        CountThroughWall{level.layout.metric(), flux.side, (flux.side.is_high ? domain.hi : domain.lo)[flux.side.axis],
                         flux.per_area, own_seed(flux), level.stamp(), level});
}

// The one level that is to get particles, if the counts name one.
std::optional<int> only_level(const Population& all, const PerCell& given) {
    if (given.kind == PerCell::Kind::through_wall) {
        const Side side = given.flux.side;
        if (side.axis < 0 || !all.hierarchy.coarsest_geometry().has_walls(side.axis))
            fail("species '{}' cannot have a flux across axis {}, which has no walls", all.spec.name, side.axis);
        if (!std::isfinite(given.flux.per_area) || given.flux.per_area < 0)
            fail("species '{}' cannot have a flux of {} particles per area", all.spec.name, given.flux.per_area);
        return given.flux.level ? std::optional<int>(all.hierarchy[*given.flux.level]) : std::nullopt;
    }
    if (given.kind != PerCell::Kind::by_one_level) return {};
    for (const Level& level : all.hierarchy.levels())
        if (level.geometry.domain() == given.one_level->geometry().domain()) return level.number;
    fail("the counts in field '{}' are on no level of species '{}'", given.one_level->name(), all.spec.name);
}

Field<int> counts_on(const Hierarchy& hierarchy, int level, const PerCell& given) {
    const Layout& layout = hierarchy[level].layout;
    Field<int> counts(layout, {.name = "particles.counts"});
    const Index ratio =
        floor_divide(layout.geometry().domain().extent(), hierarchy.coarsest_geometry().domain().extent());
    switch (given.kind) {
        case PerCell::Kind::everywhere: fill(counts, given.number); break;
        case PerCell::Kind::within_cells:
            for_each_cell(
                "particles: count", writes(counts),
                CountWithin{(given.within & hierarchy.coarsest_geometry().domain()).refined(ratio), given.number});
            break;
        case PerCell::Kind::through_wall: count_through_wall(hierarchy[level], given.flux, counts); break;
        case PerCell::Kind::by_levels: copy((*given.levels)[level], counts); break;
        case PerCell::Kind::by_one_level:
            if (given.one_level->geometry().domain() == layout.geometry().domain()) copy(*given.one_level, counts);
            break;
    }
    set_in_body(counts, 0);
    if (level + 1 < hierarchy.level_count()) set_points(covered_cells(layout, hierarchy[level + 1].layout), counts, 0);
    return counts;
}

}  // namespace

Box hull_of(const Layout& layout) {
    Box cells = layout.boxes().front();
    for (const Box& box : layout.boxes()) cells = hull(cells, box);
    return cells;
}

std::vector<NewParticles> append_new_particles(Species& species, const PerCell& given) {
    Population& all = species.population();
    // Within a step only the level of the counts is touched, even where the clocks agree: the particles of the coarser
    // levels have taken the step already, and must not be handed to a level that has yet to take it.
    all.require_levels("create particles");
    const std::optional<int> only = only_level(all, given);
    const bool is_local = only && all.hierarchy.is_within_step();
    if (!is_local) all.require_one_time("create particles");
    const Runtime& runtime = all.runtime();

    // Whatever can be refused is refused before any particle exists.
    std::vector<Field<int>> counts;
    std::vector<NewParticles> batches;
    std::int64_t next_id = all.next_id;
    for (const Level& level : all.hierarchy.levels()) {
        if (is_local && level != *only) continue;
        const Field<int>& here = counts.emplace_back(counts_on(all.hierarchy, level, given));
        if (minimum(here) < 0)
            fail("a cell of level {} is to get {} particles of species '{}'", level.number, minimum(here),
                 all.spec.name);
        const Box cells = hull_of(level.layout);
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
        if (given.kind == PerCell::Kind::through_wall)
            for_each_index(
                "particles: create", runtime, batch.count,
                PlaceOnWall{batch, given.flux.side, own_seed(given.flux), all.hierarchy[batch.level].stamp()});
        born += batch.count;
    }
    born = runtime.ranks().sum(born);
    all.tally.created += born;
    all.tally.present += born;
    return batches;
}

}  // namespace ashlar::detail::inline particles
