#include "ashlar/amr/operators/coarse_fine.hpp"

#include "ashlar/base/numerics/box_lists.hpp"
#include "ashlar/geometry/ratio.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/exchange/ghost_fill.hpp"
#include "ashlar/mesh/exchange/ghost_plan.hpp"

namespace ashlar::detail::inline amr {

Field<int> cells_of_level(const Layout& layout, int ghosts) {
    Field<int> is_present(layout, {.name = "cells_of_level", .ghosts = ghosts}, Unwritten{});
    fill(is_present, 1);
    exchange_ghosts(is_present);
    set_absent(is_present, 0);
    return is_present;
}

const PackedWorkList& covered_cells(const Layout& coarse, const Layout& fine) {
    struct Key : CacheKey<PackedWorkList> {};
    return coarse.cached<Key>({}, fine, [&] {
        const Layout& cover = fine.coarsened(ratio_between(coarse.geometry(), fine.geometry()));
        std::vector<WorkBox> work;
        for (const Transfer& part :
             Sources::of(cover, Centring::cell(), local_points(coarse, Centring::cell()), Sources::Gaps::ignored)
                 .transfers)
            work.push_back({part.points, part.item});
        return PackedWorkList(coarse.runtime(), work);
    });
}

const std::vector<WorkBox>& coarse_fine_ghosts(const Layout& layout) {
    struct Key : CacheKey<std::vector<WorkBox>> {};
    return layout.cached<Key>({}, [&] {
        return Sources::of(layout, Centring::cell(), local_points(layout, Centring::cell(), layout.geometry().active()))
            .uncovered;
    });
}

std::vector<WorkBox> find_hanging_nodes(const Layout& layout) {
    const Centring nodal{layout.geometry().active()};
    std::vector<WorkBox> hanging;
    for (const auto& [lacking, box] : coarse_fine_ghosts(layout)) {
        std::vector<Box> nodes{nodal.points(lacking) & nodal.points(layout.local_box(box))};
        for (auto found = hanging.rbegin(); found != hanging.rend() && found->item == box; ++found)
            subtract(nodes, found->box);
        for (const Box& piece : nodes) hanging.push_back({piece, box});
    }
    return hanging;
}

const PackedWorkList& hanging_nodes(const Layout& layout) {
    struct Key : CacheKey<PackedWorkList> {};
    return layout.cached<Key>({}, [&] { return PackedWorkList(layout.runtime(), find_hanging_nodes(layout)); });
}

}  // namespace ashlar::detail::inline amr
