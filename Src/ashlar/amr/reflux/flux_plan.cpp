#include "ashlar/amr/reflux/flux_plan.hpp"

#include "ashlar/base/numerics/box_lists.hpp"
#include "ashlar/device/launch/in_parts.hpp"
#include "ashlar/geometry/ratio.hpp"
#include "ashlar/mesh/layout/box_tree.hpp"

namespace ashlar::detail::inline amr {
namespace {

constexpr int directions = 6;

// A transfer's item holds the local coarse box and the direction, which is twice the axis plus one if above.
std::vector<Transfer> find_interfaces(const Layout& coarse, const Layout& covered) {
    const Geometry& geometry = coarse.geometry();
    const std::vector<Transfer> nearby =
        Sources::of(covered, Centring::cell(), local_points(coarse, Centring::cell(), geometry.active()),
                    Sources::Gaps::ignored)
            .transfers;

    struct Part {
        std::vector<Transfer> interfaces;
        std::vector<Box> neighbours;
        std::vector<Box> open;
    };
    auto parts = in_parts<Part>(coarse.runtime().device(), int(nearby.size()), [&](Part& part, int n) {
        const Transfer& near = nearby[n];
        const Box fine = covered.boxes()[near.source].shifted(-near.shift);
        const Box& cells = coarse.local_box(near.item);
        part.neighbours.clear();
        covered.for_each_overlap(fine.grown(geometry.active()) & cells,
                                 [&](int, const Box& other, Index) { part.neighbours.push_back(other); });
        for (int direction = 0; direction < 2 * geometry.dimensions(); ++direction) {
            const int axis = direction / 2;
            const int layer = direction % 2 == 1 ? fine.hi[axis] + 1 : fine.lo[axis] - 1;
            const Box sheet = fine.with(axis, layer, layer) & cells;
            if (sheet.empty()) continue;
            part.open.assign(1, sheet);
            for (const Box& other : part.neighbours) subtract(part.open, other);
            for (const Box& piece : part.open)
                part.interfaces.push_back({piece, near.shift, near.source, near.item * directions + direction});
        }
    });
    return joined(parts, &Part::interfaces);
}

struct Overlaps {
    std::vector<InterfaceOverlap> all;
    std::vector<int> ends;  // of each interface's
};

Overlaps find_overlaps(Device& device, std::span<const Box> sheets) {
    const BoxTree tree(sheets);
    auto parts = in_parts<Overlaps>(device, int(sheets.size()), [&](Overlaps& part, int own) {
        tree.for_each_overlap(sheets[own], [&](int other, const Box& cells) {
            if (other != own) part.all.push_back({cells, other});
        });
        part.ends.push_back(int(part.all.size()));
    });
    std::vector<int> ends{0};
    for (const Overlaps& part : parts)
        for (const int before = ends.back(); const int end : part.ends) ends.push_back(before + end);
    return {joined(parts, &Overlaps::all), std::move(ends)};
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

    const Overlaps overlaps = find_overlaps(runtime.device(), {sheets.data(), coarse_side.size()});
    return {.ratio = ratio,
            .storage = Storage(runtime, sheets, coarse.geometry().active()),
            .interfaces = DeviceArray<Interface>(runtime, interfaces),
            .coarse_side = WorkList(runtime, coarse_side, interface_tile_edge),
            .fine_side = WorkList(runtime, fine_side, floor_divide(interface_tile_edge, ratio)),
            .coarse_cells = PackedWorkList(runtime, coarse_side),
            .fine_side_cells = fine_side,
            .overlaps = DeviceArray<InterfaceOverlap>(runtime, overlaps.all),
            .first_overlaps = DeviceArray<int>(runtime, overlaps.ends),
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
