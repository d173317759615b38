#include "ashlar/mesh/exchange/ghost_plan.hpp"

#include "ashlar/base/numerics/box_lists.hpp"

namespace ashlar::detail::inline mesh {

namespace {

// For every point of each box and `width` layers around it, except those that the box owns.
Sources sources_around_boxes(const FieldBase& field, Index width) {
    const Layout& layout = field.layout();
    Sources sources = Sources::of(layout, field.centring(), local_points(layout, field.centring(), width));
    std::erase_if(sources.transfers, [&local = layout.local()](const Transfer& transfer) {
        return transfer.source == local[transfer.item] && transfer.shift == 0;
    });
    return sources;
}

}  // namespace

const GhostPlan& ghost_plan(const FieldBase& field) {
    const Layout& layout = field.layout();
    struct Key : CacheKey<GhostPlan, Centring, Index> {};
    return layout.cached<Key>({field.centring(), field.ghosts()}, [&] {
        const HostTimer timer(field.runtime().device(), "plan ghost fills");
        Sources sources = sources_around_boxes(field, field.ghosts());
        return GhostPlan{CopyPlan(layout, std::move(sources.transfers)),
                         WallPlan(field.runtime(), field.geometry(), field.centring(), field.storage()),
                         std::move(sources.uncovered)};
    });
}

const PackedWorkList& absent_ghosts(const FieldBase& field) {
    const Layout& layout = field.layout();
    struct Key : CacheKey<PackedWorkList, Centring, Index> {};
    return layout.cached<Key>({field.centring(), field.ghosts()}, [&] {
        std::vector<WorkBox> work = ghost_plan(field).uncovered;
        for (int box = 0; box < layout.local_count(); ++box) {
            std::vector<Box> beyond{field.valid_points(box).grown(field.ghosts())};
            subtract(beyond, layout.geometry().within_walls(beyond.front(), field.centring()));
            for (const Box& piece : beyond) work.push_back({piece, box});
        }
        return PackedWorkList(layout.runtime(), work);
    });
}

const CopyPlan& shared_points_plan(const FieldBase& field) {
    struct Key : CacheKey<CopyPlan, Centring> {};
    return field.layout().cached<Key>(
        {field.centring()}, [&] { return CopyPlan(field.layout(), sources_around_boxes(field, 0).transfers); });
}

}  // namespace ashlar::detail::inline mesh
