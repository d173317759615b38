#include "ashlar/multigrid/cycle/grids.hpp"

#include <algorithm>
#include <utility>

#include "ashlar/base/numerics/box_lists.hpp"
#include "ashlar/device/launch/in_parts.hpp"
#include "ashlar/device/launch/tile_shapes.hpp"
#include "ashlar/geometry/region.hpp"
#include "ashlar/geometry/tiling.hpp"
#include "ashlar/multigrid/cycle/stencil.hpp"

namespace ashlar::detail::inline multigrid {
namespace {

constexpr std::int64_t small_grid_points = 1024;
// With fewer, a rank would spend longer on messages than on its points.
constexpr std::int64_t least_points_per_rank = gpu_build ? 1 << 16 : 1 << 11;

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
        : boxes_(find(layout, centring, coarsening)), tree_(boxes_) {
        for (std::size_t n = 0; n < boxes_.size() && !may_overlap_; ++n)
            may_overlap_ = (coarsening.children(boxes_[n]) & coarsening.domain) != layout.boxes()[n] ||
                           centring != Centring::cell();
    }

    [[nodiscard]] const std::vector<Box>& boxes() const { return boxes_; }

    [[nodiscard]] std::vector<Box> claimed_by(int number, const Box& within) const {
        std::vector<Box> pieces{boxes_[number] & within};
        if (!may_overlap_) return pieces;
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
                tree_.for_each_overlap(wanted.shifted(shift), [&](int number, const Box& box) {
                    transfers.push_back({box.shifted(-shift) & wanted, shift, number, slot});
                });
            });
        }
        if (!may_overlap_) return transfers;
        struct Claims {
            std::vector<Transfer> transfers;
        };
        auto parts = in_parts<Claims>(coarser.runtime().device(), int(transfers.size()), [&](Claims& part, int n) {
            const auto [points, shift, number, slot] = transfers[n];
            for (const Box& piece : claimed_by(number, points.shifted(shift)))
                part.transfers.push_back({piece.shifted(-shift), shift, number, slot});
        });
        return joined(parts, &Claims::transfers);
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
    bool may_overlap_ = false;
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

    // On one rank, the whole bounding box needs no exchanges and no plans. That is worth some work on absent points.
    const std::int64_t most_points = gpu_build ? std::max<std::int64_t>(4 * points, 1 << 18) : 2 * points;
    if (group >= ranks && geometry.domain().size() <= std::min<std::int64_t>(most_points, 1 << 30))
        return {runtime, geometry, {geometry.domain()}, {0}};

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

    std::vector<WorkBox> parent_points;
    std::vector<Box> stored_parents;
    const bool is_in_place = coarser.boxes() == parents.boxes() && coarser.owners() == layout.owners();
    std::vector<WorkBox> wanted;
    for (int slot = 0; const int number : layout.local()) {
        parent_points.push_back({parents.boxes()[number], slot});
        stored_parents.push_back(parents.boxes()[number].grown(active));
        wanted.push_back({stored_parents.back(), slot++});
    }
    const Index parent_tile = tile_extent_for(runtime, parent_points, active, coarsening.halved + 1);
    return {.coarsening = coarsening,
            .parents = Storage(runtime, stored_parents, active),
            .parent_points = WorkList(runtime, parent_points),
            .parent_tiles = WorkList(runtime, parent_points, parent_tile),
            .parent_tile_extent = parent_tile,
            .coarser = coarser,
            .down = is_in_place ? std::nullopt : std::optional(CopyPlan(layout, parents.transfers_to(coarser))),
            .up = is_in_place ? std::nullopt
                              : std::optional(CopyPlan(
                                    coarser,
                                    Sources::of(coarser, Centring::cell(), wanted, Sources::Gaps::ignored).transfers))};
}

SweepTiles tiles_of(const Layout& layout, Centring centring) {
    const std::vector<WorkBox> points = local_points(layout, centring);
    const Index extent = tile_extent_for(layout.runtime(), points, layout.geometry().active(), 1);
    return {WorkList(layout.runtime(), points, extent), extent};
}

Grids make_grids(const Layout& finest, Centring centring, const std::vector<Index>& halvings, int large) {
    const HostTimer timer(finest.runtime().device(), "plan multigrid");
    Grids grids;
    grids.tiles.push_back(tiles_of(finest, centring));
    Coarsening coarsening = bounds_of(finest, centring);
    for (Layout layout = finest; const Index halved : halvings) {
        coarsening.halved = halved;
        grids.all.push_back(make_grid(layout, std::exchange(centring, Centring::cell()), coarsening));
        layout = grids.all.back().coarser;
        coarsening.domain = layout.geometry().domain();
        if (coarsening.domain.size() > small_grid_points || std::ssize(grids.tiles) < large)
            grids.tiles.push_back(tiles_of(layout, centring));
    }
    return grids;
}

}  // namespace

const Coarsening& bounds_of(const Layout& layout, Centring centring) {
    struct Key : CacheKey<Coarsening, Centring> {};
    return layout.cached<Key>({centring}, [&] {
        Box cells = layout.boxes().front();
        for (const Box& box : layout.boxes()) cells = hull(cells, box);
        const Geometry& geometry = layout.geometry();
        const auto spans = [&](int axis) { return int{cells.extent()[axis] == geometry.domain().extent()[axis]}; };
        const Index periodic = geometry.periodic() * Index(spans(0), spans(1), spans(2));
        return Coarsening{Centring{centring.nodal * (1 - periodic)}.points(cells), periodic, 0};
    });
}

const Grids& Grids::under(const Layout& layout, Centring centring, const std::vector<Index>& halvings, int large) {
    struct Key : CacheKey<Grids, Centring, std::vector<Index>, int> {};
    return layout.cached<Key>({centring, halvings, large},
                              [&] { return make_grids(layout, centring, halvings, large); });
}

}  // namespace ashlar::detail::inline multigrid
