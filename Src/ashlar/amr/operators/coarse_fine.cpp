#include "ashlar/amr/operators/coarse_fine.hpp"

#include "ashlar/base/numerics/box_lists.hpp"
#include "ashlar/geometry/ratio.hpp"
#include "ashlar/mesh/exchange/ghost_plan.hpp"

namespace ashlar::detail::inline amr {

const WorkList& covered_cells(const Layout& coarse, const Layout& fine) {
    struct Key : CacheKey<WorkList> {};
    return coarse.cached<Key>({}, fine, [&] {
        const Layout& cover = fine.coarsened(ratio_between(coarse.geometry(), fine.geometry()));
        std::vector<WorkBox> work;
        for (int box = 0; box < coarse.local_count(); ++box)
            cover.for_each_overlap(coarse.local_box(box),
                                   [&](int, const Box& part, Index) { work.push_back({part, box}); });
        return WorkList(coarse.runtime(), work);
    });
}

std::vector<WorkBox> find_coarse_fine_ghosts(const Layout& layout) {
    Sources around;
    for (int box = 0; box < layout.local_count(); ++box)
        around.find(layout, Centring::cell(), {layout.local_box(box).grown(layout.geometry().active()), box});
    return around.uncovered;
}

std::vector<WorkBox> find_hanging_nodes(const Layout& layout) {
    const Centring nodal{layout.geometry().active()};
    std::vector<WorkBox> hanging;
    for (const auto& [lacking, box] : find_coarse_fine_ghosts(layout)) {
        std::vector<Box> nodes{nodal.points(lacking) & nodal.points(layout.local_box(box))};
        for (auto found = hanging.rbegin(); found != hanging.rend() && found->item == box; ++found)
            subtract(nodes, found->box);
        for (const Box& piece : nodes) hanging.push_back({piece, box});
    }
    return hanging;
}

const WorkList& hanging_nodes(const Layout& layout) {
    struct Key : CacheKey<WorkList> {};
    return layout.cached<Key>({}, [&] { return WorkList(layout.runtime(), find_hanging_nodes(layout)); });
}

}  // namespace ashlar::detail::inline amr
