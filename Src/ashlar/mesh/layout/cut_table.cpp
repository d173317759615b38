#include "ashlar/mesh/layout/cut_table.hpp"

#include <bit>

#include "ashlar/mesh/exchange/transfers.hpp"

namespace ashlar::detail::inline mesh {
namespace {

Box cells_of_tile(Index tile) { return Box{tile, tile}.refined(CutCells::tile_edge); }

const WorkList& points_near(const Layout& layout, int distance, Centring centring, int ghosts, int least) {
    struct NearKey : CacheKey<WorkList, int, Centring, int, int> {};
    return layout.cached<NearKey>({distance, centring, ghosts, least}, [&] {
        const std::vector<WorkBox> all = local_points(layout, centring, ghosts * layout.geometry().active());
        return WorkList(layout.runtime(),
                        layout.cut_table()->parts_near(all, distance + centring.nodal.largest(), least));
    });
}

}  // namespace

CutTable::CutTable(const Runtime& runtime, const Geometry& geometry, const std::vector<CutCells::Tile>& tiles,
                   DeviceArray<int> slots, DeviceArray<CutCell> records)
    : geometry_(geometry),
      on_host_(std::bit_ceil(4 * tiles.size() + 1)),  // most searches are for whole tiles, and end at a free entry
      slots_(std::move(slots)),
      records_(std::move(records)) {
    const auto size = unsigned(on_host_.size());
    for (const CutCells::Tile& entry : tiles) on_host_[CutCells::find(on_host_.data(), size - 1, entry.tile)] = entry;
    on_device_ = DeviceArray<CutCells::Tile>(runtime, on_host_);
    cells_ = {on_device_.data(), size, slots_.data(), records_.data(), geometry.domain(), geometry.periodic()};
}

std::vector<WorkBox> CutTable::parts_near(const std::vector<WorkBox>& work, int distance, int least) const {
    const Index reach = distance * geometry_.active();
    std::vector<WorkBox> parts;
    for (const WorkBox& whole : work)
        for_each_point(whole.box.coarsened(CutCells::tile_edge), [&](Index own) {
            const Box piece = cells_of_tile(own) & whole.box;
            Box near;
            geometry_.for_each_image(piece.grown(reach), [&](Index shift) {
                const Box around = piece.grown(reach).shifted(shift) & geometry_.domain();
                if (around.empty()) return;
                for_each_point(around.coarsened(CutCells::tile_edge), [&](Index tile) {
                    if (on_host_[CutCells::find(on_host_.data(), unsigned(on_host_.size()) - 1, tile)].first < least)
                        return;
                    const Box part = cells_of_tile(tile).shifted(-shift).grown(reach) & piece;
                    near = near.empty() ? part : hull(near, part);
                });
            });
            if (!near.empty()) parts.push_back({near, whole.item});
        });
    return parts;
}

const WorkList& points_near_wall(const Layout& layout, int distance, Centring centring, int ghosts) {
    return points_near(layout, distance, centring, ghosts, CutCells::first_cut);
}

const WorkList& points_in_or_on_body(const Layout& layout, Centring centring) {
    return points_near(layout, 0, centring, 0, CutCells::covered);
}

}  // namespace ashlar::detail::inline mesh
