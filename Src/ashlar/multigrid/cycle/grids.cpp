#include "ashlar/multigrid/cycle/grids.hpp"

#include <algorithm>

#include "ashlar/base/numerics/box_lists.hpp"
#include "ashlar/device/launch/tile_shapes.hpp"
#include "ashlar/geometry/region.hpp"
#include "ashlar/geometry/tiling.hpp"
#include "ashlar/multigrid/cycle/stencil.hpp"

namespace ashlar::detail::inline multigrid {
namespace {

constexpr std::int64_t small_grid_points = 1024;
// With fewer, a rank would spend longer on messages than on its points.
constexpr std::int64_t least_points_per_rank = gpu_build ? 1 << 16 : 1 << 11;

// How much weaker than the strongest each axis is, in steps of a factor of the square root of 2. Coarsening an axis
// weakens it by 4.
constexpr int steps_per_coarsening = 4;

Index weakness_of(Point strength) {
    const double strongest = std::max({strength.x, strength.y, strength.z});
    const auto steps = [&](double off_diagonal) {
        return off_diagonal > 0 ? int(std::lround(2 * std::log2(strongest / off_diagonal))) : 1000;
    };
    return {steps(strength.x), steps(strength.y), steps(strength.z)};
}

// Those within about a factor of 2 of the strongest: a point smoother copes with that much.
Index axes_to_coarsen(Index extent, Index weakness) {
    const auto among_open = [&](int axis) { return extent[axis] > 1 ? weakness[axis] : 1 << 30; };
    const Index open(among_open(0), among_open(1), among_open(2));
    const auto chosen = [&](int axis) { return int{extent[axis] > 1 && open[axis] <= open.smallest() + 2}; };
    return {chosen(0), chosen(1), chosen(2)};
}

// The largest that leaves the device enough tiles to share out.
Index tile_extent_for(const Runtime& runtime, const std::vector<WorkBox>& work, Index active, Index points_per_item) {
    Index extent = floor_divide(multigrid_tiles.largest(active), points_per_item);
    Index longest = 1;
    std::int64_t points = 0;
    for (const WorkBox& part : work) {
        longest = greater(longest, part.box.extent());
        points += part.box.size();
    }
    const std::int64_t many_tiles = std::int64_t{16} * runtime.device_facts().workers;
    if (gpu_build && active.z == 1 && points_per_item == 1 && points > many_tiles * extent.product())
        extent = large_grid_smoother_tile;
    extent = lesser(extent, longest);
    constexpr int least_tile = 2048;
    while ((extent * points_per_item).product() > least_tile && extent.y * extent.z > 1 &&
           points < 2 * runtime.device_facts().workers * extent.product()) {
        const int axis = extent.z >= extent.y ? 2 : 1;
        extent = extent.with(axis, extent[axis] > 2 ? 2 * ceil_divide(extent[axis], 4) : 1);
    }
    return extent;
}

// The parents of each box of a grid. Where those of two boxes overlap, the lower number answers for them.
class Parents {
public:
    Parents(const Layout& layout, Centring centring, const Coarsening& coarsening)
        : boxes_(find(layout, centring, coarsening)), tree_(boxes_) {}

    [[nodiscard]] const std::vector<Box>& boxes() const { return boxes_; }

    [[nodiscard]] std::vector<Box> claimed_by(int number, const Box& within) const {
        std::vector<Box> pieces{boxes_[number] & within};
        tree_.for_each_overlap(boxes_[number] & within, [&](int other, const Box& box) {
            if (other < number) subtract(pieces, box);
        });
        return pieces;
    }

    [[nodiscard]] std::vector<Transfer> transfers_to(const Layout& coarser) const {
        const Geometry& geometry = coarser.geometry();
        std::vector<Transfer> transfers;
        for (int slot = 0; slot < coarser.local_count(); ++slot) {
            const Box wanted = coarser.local_box(slot).grown(cycle_ghosts * geometry.active());
            geometry.for_each_image(wanted, [&](Index shift) {
                tree_.for_each_overlap(wanted.shifted(shift), [&](int number, const Box& /*box*/) {
                    for (const Box& piece : claimed_by(number, wanted.shifted(shift)))
                        transfers.push_back({piece.shifted(-shift), shift, number, slot});
                });
            });
        }
        return transfers;
    }

private:
    static std::vector<Box> find(const Layout& layout, Centring centring, const Coarsening& coarsening) {
        std::vector<Box> parents;
        parents.reserve(layout.boxes().size());
        for (const Box& box : layout.boxes())
            parents.push_back(coarsening.parents(centring.points(box) & coarsening.domain));
        return parents;
    }

    std::vector<Box> boxes_;
    BoxTree tree_;
};

Geometry geometry_of_parents(const Coarsening& coarsening, int dimensions) {
    DomainSpec spec;
    for (int axis = 0; axis < dimensions; ++axis) {
        spec.cells.push_back(coarsening.parents(coarsening.domain).extent()[axis]);
        spec.periodic.push_back(coarsening.periodic[axis] != 0);
    }
    return Geometry(spec);
}

// Neighbouring ranks, which hold neighbouring boxes, hand theirs to the first of their group, where they merge.
Layout gathered(const Layout& finer, const Parents& parents, const Geometry& geometry) {
    const Runtime& runtime = finer.runtime();
    if (geometry.domain().size() <= small_grid_points) return {runtime, geometry, {geometry.domain()}, {0}};

    std::int64_t points = 0;
    for (const Box& box : parents.boxes()) points += box.size();
    const int ranks = runtime.ranks().size();
    int group = 1;
    while (group < ranks && points * group < least_points_per_rank * ranks) group *= 2;

    std::vector<Box> mine;
    for (int number = 0; const int owner : finer.owners()) {
        if (owner / group * group == runtime.ranks().rank())
            for (const Box& piece : parents.claimed_by(number, geometry.domain())) mine.push_back(piece);
        ++number;
    }
    return {runtime, Tiling(geometry, 1), Region(mine)};
}

Grid make_grid(const Layout& layout, Centring centring, const Coarsening& coarsening) {
    const Runtime& runtime = layout.runtime();
    const Index active = layout.geometry().active();
    const Parents parents(layout, centring, coarsening);
    const Layout coarser = gathered(layout, parents, geometry_of_parents(coarsening, layout.geometry().dimensions()));

    std::vector<WorkBox> points;
    std::vector<WorkBox> parent_points;
    std::vector<Box> stored_parents;
    const bool is_in_place = coarser.boxes() == parents.boxes() && coarser.owners() == layout.owners();
    Sources from_coarser;
    for (int slot = 0; const int number : layout.local()) {
        points.push_back({centring.points(layout.boxes()[number]), slot});
        parent_points.push_back({parents.boxes()[number], slot});
        stored_parents.push_back(parents.boxes()[number].grown(active));
        if (!is_in_place) from_coarser.find(coarser, Centring::cell(), {stored_parents.back(), slot});
        ++slot;
    }
    const Index tile = tile_extent_for(runtime, points, active, 1);
    const Index parent_tile = tile_extent_for(runtime, parent_points, active, coarsening.halved + 1);
    return {.coarsening = coarsening,
            .tiles = WorkList(runtime, points, tile),
            .tile_extent = tile,
            .parents = Storage(runtime, stored_parents, active),
            .parent_points = WorkList(runtime, parent_points),
            .parent_tiles = WorkList(runtime, parent_points, parent_tile),
            .parent_tile_extent = parent_tile,
            .coarser = coarser,
            .down = CopyPlan(layout, parents.transfers_to(coarser)),
            .up = is_in_place ? std::nullopt : std::optional(CopyPlan(coarser, from_coarser.transfers))};
}

// The bounding box of the region, which wraps only where it spans a periodic axis.
Coarsening first_coarsening(const Layout& layout, Centring centring) {
    Box cells = layout.boxes().front();
    for (const Box& box : layout.boxes()) cells = hull(cells, box);
    const Geometry& geometry = layout.geometry();
    const auto spans = [&](int axis) { return int{cells.extent()[axis] == geometry.domain().extent()[axis]}; };
    const Index periodic = geometry.periodic() * Index(spans(0), spans(1), spans(2));
    return {Centring{centring.nodal * (1 - periodic)}.points(cells), periodic, 0};
}

Grids make_grids(const Layout& finest, Centring centring, Index weakness) {
    const HostTimer timer(finest.runtime().device(), "plan multigrid");
    Grids grids;
    Coarsening coarsening = first_coarsening(finest, centring);
    for (Layout layout = finest;; centring = Centring::cell()) {
        coarsening.halved = axes_to_coarsen(coarsening.domain.extent(), weakness);
        weakness = weakness + steps_per_coarsening * coarsening.halved;
        grids.all.push_back(make_grid(layout, centring, coarsening));
        layout = grids.all.back().coarser;
        coarsening.domain = layout.geometry().domain();
        if (coarsening.domain.size() > small_grid_points) ++grids.first_small;
        if (coarsening.domain.size() == 1) return grids;
    }
}

}  // namespace

const Grids& Grids::under(const Layout& layout, Centring centring, Point strength) {
    // The key is rounded, because strengths may differ a little in every call.
    const Index weakness = weakness_of(strength);
    struct Key : CacheKey<Grids, Centring, Index> {};
    return layout.cached<Key>({centring, weakness}, [&] { return make_grids(layout, centring, weakness); });
}

}  // namespace ashlar::detail::inline multigrid
