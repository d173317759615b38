#include "ashlar/mesh/layout.hpp"

#include <algorithm>
#include <limits>
#include <optional>

#include "ashlar/base/numerics/box_lists.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/mesh/layout/cut_table.hpp"
#include "ashlar/mesh/layout/metric_tables.hpp"
#include "ashlar/mesh/layout/partition.hpp"

namespace ashlar {
namespace {

// `max_box`, lowered where offsets within a box, with generous ghosts, would pass 32 bits.
Index largest_extent(const Box& box, Index max_box, const Tiling& tiling) {
    const Index ghost_room = 32 * tiling.geometry().active();
    Index extent = box.extent();
    for (int axis = 0; axis < 3; ++axis)
        if (max_box[axis] > 0) extent = extent.with(axis, std::min(extent[axis], max_box[axis]));
    while ((extent + ghost_room).product() > std::numeric_limits<int>::max()) {
        const int axis = extent.z == extent.largest() ? 2 : extent.y == extent.largest() ? 1 : 0;
        const int half = round_up(ceil_divide(extent[axis], 2), 4);  // whole coarse cells at any ratio
        extent = extent.with(axis, half);
    }
    return extent;
}

}  // namespace

struct Layout::State {
    State(Runtime on, const Geometry& within, std::vector<Box> all, std::vector<int> ranks)
        : runtime(std::move(on)), geometry(within), boxes(std::move(all)), owners(std::move(ranks)) {
        for (std::size_t box = 0; box < boxes.size(); ++box) {
            cell_count += boxes[box].size();
            if (owners[box] == runtime.ranks().rank()) local.push_back(int(box));
        }
        if (!geometry.is_uniform()) metric = detail::MetricTables::of(runtime, geometry);
    }

    Runtime runtime;
    Geometry geometry;
    std::vector<Box> boxes;
    std::vector<int> owners;
    std::vector<int> local;
    std::int64_t cell_count = 0;
    std::optional<detail::BoxTree> tree;
    std::shared_ptr<const detail::MetricTables> metric;
    std::shared_ptr<const detail::CutTable> cuts;
    int level = 0;
    detail::LevelClock clock;
    detail::PlanCache cache;
};

Layout::Layout(const Runtime& runtime, const Geometry& geometry, Index max_box)
    : Layout(runtime, Tiling(geometry),
             detail::partition_known_tiles(runtime.ranks(), Tiling(geometry), {Tiling(geometry).all()}), max_box) {}

Layout::Layout(const Runtime& runtime, const Geometry& geometry, std::vector<Box> boxes, std::vector<int> owners) {
    const int rank_count = runtime.ranks().size();
    for (const Box& box : boxes)
        if (box.empty() || !geometry.domain().contains(box))
            detail::fail("the box {} is empty or not inside the domain {}", to_string(box),
                         to_string(geometry.domain()));
    if (owners.empty()) owners = detail::partition_boxes(rank_count, geometry, boxes);
    if (owners.size() != boxes.size()) detail::fail("{} owners were given for {} boxes", owners.size(), boxes.size());
    for (const int owner : owners)
        if (owner < 0 || owner >= rank_count)
            detail::fail("rank {} cannot own a box: there are {} ranks", owner, rank_count);

    state_ = std::make_shared<State>(runtime, geometry, std::move(boxes), std::move(owners));
    for (int number = 0; const Box& box : state_->boxes) {
        tree().for_each_overlap(box, [&](int other_number, const Box& other) {
            if (other_number != number) detail::fail("the boxes {} and {} overlap", to_string(box), to_string(other));
        });
        ++number;
    }
}

Layout::Layout(const Runtime& runtime, const Tiling& tiling, const Region& share, Index max_box) {
    if (max_box.smallest() < 0) detail::fail("the largest box edge {} is negative", to_string(max_box));
    std::vector<Box> mine;
    for (const Box& tiles : share.boxes()) {
        const Box cells = tiling.cells_of(tiles);
        detail::chop(cells, largest_extent(cells, max_box, tiling), mine);
    }
    const Communicator& ranks = runtime.ranks();
    std::vector<int> owners;
    for (int rank = 0; const std::size_t count : ranks.all_gather(std::vector{mine.size()}))
        owners.insert(owners.end(), count, rank++);
    state_ = std::make_shared<State>(runtime, tiling.geometry(), ranks.all_gather(mine), std::move(owners));
}

const Runtime& Layout::runtime() const { return state_->runtime; }
const Geometry& Layout::geometry() const { return state_->geometry; }
Metric Layout::metric() const { return metric_tables().on_device(); }
Metric Layout::host_metric() const { return metric_tables().on_host(); }
int Layout::level() const { return state_->level; }
void Layout::set_level(int number) const { state_->level = number; }
detail::LevelClock& Layout::clock() const { return state_->clock; }
detail::PlanCache& Layout::cache() const { return state_->cache; }
const std::vector<Box>& Layout::boxes() const { return state_->boxes; }
const std::vector<int>& Layout::owners() const { return state_->owners; }
std::int64_t Layout::cell_count() const { return state_->cell_count; }
const std::vector<int>& Layout::local() const { return state_->local; }

void Layout::set_cut_table(std::shared_ptr<const detail::CutTable> table) const { state_->cuts = std::move(table); }
const detail::CutTable* Layout::cut_table() const { return state_->cuts.get(); }
CutCells Layout::cut_cells() const { return has_body() ? cut_table()->cells() : CutCells{}; }
Layout Layout::with_same_boxes(const Geometry& elsewhere) const {
    return Layout(std::make_shared<State>(runtime(), elsewhere, boxes(), owners()));
}

void Layout::require_no_body(std::string_view user) const {
    if (has_body())
        detail::fail("{} cannot deal with a body in the mesh; the manual's page on bodies says what can", user);
}

std::int64_t Layout::local_cell_count() const {
    std::int64_t cells = 0;
    for (const int box : local()) cells += boxes()[box].size();
    return cells;
}

int Layout::local_number(int box_number) const {
    const std::vector<int>& mine = local();
    if (box_number < 0 || box_number >= std::ssize(owners()) || owners()[box_number] != runtime().ranks().rank())
        detail::fail("box {} is not one of rank {}'s, so it has no local number there", box_number,
                     runtime().ranks().rank());
    // A rank's boxes are consecutive unless the user chose the owners.
    if (mine.back() - mine.front() + 1 == std::ssize(mine)) return box_number - mine.front();
    return int(std::ranges::lower_bound(mine, box_number) - mine.begin());
}

const Layout& Layout::coarsened(Index ratio) const {
    ratio = geometry().on_active_axes(ratio);
    struct Key : detail::CacheKey<Layout, Index> {};
    return cached<Key>({ratio}, [&] {
        const Geometry coarse_geometry = geometry().coarsened(ratio);
        std::vector<Box> coarse;
        for (const Box& box : boxes()) {
            coarse.push_back(box.coarsened(ratio));
            if (coarse.back().refined(ratio) != box)
                detail::fail("the box {} cannot be coarsened by {}", to_string(box), to_string(ratio));
        }
        return Layout(std::make_shared<State>(runtime(), coarse_geometry, std::move(coarse), owners()));
    });
}

const detail::MetricTables& Layout::metric_tables() const {
    if (!state_->metric) state_->metric = detail::MetricTables::of(runtime(), geometry());
    return *state_->metric;
}

const detail::BoxTree& Layout::tree() const {
    if (!state_->tree) state_->tree.emplace(state_->boxes);
    return *state_->tree;
}

}  // namespace ashlar
