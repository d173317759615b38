#include "ashlar/amr/reflux/flux_plan.hpp"

#include "ashlar/base/numerics/box_lists.hpp"
#include "ashlar/geometry/ratio.hpp"
#include "ashlar/mesh/layout/box_tree.hpp"

namespace ashlar::detail::inline amr {
namespace {

constexpr int directions = 6;

// A transfer's item holds the local coarse box and the direction, which is twice the axis plus one if above.
std::vector<Transfer> find_interfaces(const Layout& coarse, const Layout& covered) {
    const Geometry& geometry = coarse.geometry();
    std::vector<Transfer> interfaces;
    std::vector<Transfer> nearby;
    std::vector<Box> open;
    for (int box = 0; box < coarse.local_count(); ++box) {
        const Box& cells = coarse.local_box(box);
        nearby.clear();
        covered.for_each_overlap(cells.grown(geometry.active()), [&](int source, const Box& /*part*/, Index shift) {
            nearby.push_back({covered.boxes()[source].shifted(-shift), shift, source, 0});
        });
        for (const Transfer& fine : nearby) {
            for (int direction = 0; direction < 2 * geometry.dimensions(); ++direction) {
                const int axis = direction / 2;
                const int layer = direction % 2 == 1 ? fine.points.hi[axis] + 1 : fine.points.lo[axis] - 1;
                const Box sheet = fine.points.with(axis, layer, layer) & cells;
                if (sheet.empty()) continue;
                open.assign(1, sheet);
                covered.for_each_overlap(sheet, [&](int, const Box& part, Index) { subtract(open, part); });
                for (const Box& piece : open)
                    interfaces.push_back({piece, fine.shift, fine.source, box * directions + direction});
            }
        }
    }
    return interfaces;
}

FluxPlan make_plan(const Layout& coarse, const Layout& fine) {
    const Runtime& runtime = fine.runtime();
    const HostTimer timer(runtime.device(), "plan flux correction");
    const Index ratio = ratio_between(coarse.geometry(), fine.geometry());
    const Routes routes(fine, find_interfaces(coarse, fine.coarsened(ratio)));

    std::vector<Box> sheets;
    std::vector<Interface> interfaces;
    std::vector<WorkBox> coarse_side;
    std::vector<WorkBox> fine_side;
    std::int64_t points = 0;
    const auto add = [&](const std::vector<Transfer>& transfers, bool coarse_here, bool fine_here) {
        const std::int64_t first_point = points;
        for (const Transfer& transfer : transfers) {
            const int direction = transfer.item % directions;
            const WorkBox work{transfer.points, int(interfaces.size())};
            sheets.push_back(transfer.points);
            interfaces.push_back({transfer.shift, transfer.item / directions,
                                  fine_here ? fine.local_number(transfer.source) : 0, direction / 2,
                                  direction % 2 == 1});
            if (fine_here) fine_side.push_back(work);
            if (coarse_here) coarse_side.push_back(work);
            points += transfer.points.size();
        }
        return first_point;
    };
    add(routes.local, true, true);
    const std::int64_t first_received = add(routes.in.transfers, true, false);
    const std::int64_t first_sent = add(routes.out.transfers, false, true);

    const BoxTree tree(std::span<const Box>(sheets.data(), coarse_side.size()));
    std::vector<InterfaceOverlap> overlaps;
    std::vector<int> first_overlaps{0};
    for (const WorkBox& interface : coarse_side) {
        tree.for_each_overlap(interface.box, [&](int other, const Box& cells) {
            if (other != interface.item) overlaps.push_back({cells, other});
        });
        first_overlaps.push_back(int(overlaps.size()));
    }
    return {.ratio = ratio,
            .storage = Storage(runtime, sheets, coarse.geometry().active()),
            .interfaces = DeviceArray<Interface>(runtime, interfaces),
            .coarse_side = WorkList(runtime, coarse_side, interface_tile_edge),
            .fine_side = WorkList(runtime, fine_side, floor_divide(interface_tile_edge, ratio)),
            .coarse_cells = WorkList(runtime, coarse_side),
            .overlaps = DeviceArray<InterfaceOverlap>(runtime, overlaps),
            .first_overlaps = DeviceArray<int>(runtime, first_overlaps),
            .from = routes.in.peers,
            .to = routes.out.peers,
            .first_received_point = first_received,
            .first_sent_point = first_sent};
}

}  // namespace

const FluxPlan& FluxPlan::between(const Layout& coarse, const Layout& fine) {
    struct Key : CacheKey<FluxPlan> {};
    return fine.cached<Key>({}, coarse, [&] { return make_plan(coarse, fine); });
}

}  // namespace ashlar::detail::inline amr
