#include "ashlar/particles/deposit/interface_shares.hpp"

#include <utility>

#include "ashlar/device/launch/launch.hpp"
#include "ashlar/geometry/ratio.hpp"
#include "ashlar/geometry/region.hpp"
#include "ashlar/mesh/kernel/kernel_request.hpp"
#include "ashlar/mesh/layout/metric_tables.hpp"
#include "ashlar/particles/deposit/cell_states.hpp"
#include "ashlar/particles/deposit/fixed_point.hpp"

namespace ashlar::detail::inline particles {
namespace {

// The coarse points on the edge of the fine level, in pieces, and for each piece the fine points under it.
struct InterfacePlan {
    DeviceArray<int> boxes;
    WorkList pieces;
    Storage patches;
    CopyPlan collect;
};

std::vector<WorkBox> find_pieces(const Layout& coarse, const Layout& cover, Centring centring) {
    const Index reach = coarse.geometry().active();
    std::vector<WorkBox> pieces;
    for (int box = 0; box < coarse.local_count(); ++box) {
        const Box points = centring.points(coarse.local_box(box));
        std::vector<Box> near;
        std::vector<Box> within;
        cover.for_each_overlap(points.grown(reach), [&](int number, const Box& /*part*/, Index shift) {
            const Box covered = centring.points(cover.boxes()[number].shifted(-shift));
            near.push_back(covered & points);
            within.push_back(covered.grown(-centring.nodal) & points);
        });
        for (const Box& piece : (Region(near) - Region(within)).boxes()) pieces.push_back({piece, box});
    }
    return pieces;
}

const InterfacePlan& plan_between(const Layout& coarse, const Layout& fine, Centring centring, Index ratio) {
    struct Key : CacheKey<InterfacePlan, Centring> {};
    return coarse.cached<Key>({centring}, fine, [&] {
        std::vector<WorkBox> pieces = find_pieces(coarse, fine.coarsened(ratio), centring);
        std::vector<int> boxes;
        std::vector<Box> patches;
        std::vector<Transfer> transfers;
        for (WorkBox& piece : pieces) {
            boxes.push_back(std::exchange(piece.item, int(patches.size())));
            patches.push_back({piece.box.lo * ratio - centring.nodal * (ratio - 1), piece.box.hi * ratio + ratio - 1});
            Scatter::find_sources(fine, centring, {patches.back(), piece.item}, transfers);
        }
        const Runtime& runtime = coarse.runtime();
        return InterfacePlan{DeviceArray<int>(runtime, boxes), WorkList(runtime, pieces),
                             Storage(runtime, patches, coarse.geometry().active()), CopyPlan(fine, transfers)};
    });
}

struct TakeShares {
    const int* boxes;
    Views<const int> states;
    Views<const std::int64_t> patches;
    Views<double> shares;
    Centring centring;
    Index ratio;
    VolumeShares fine_shares;

    ASHLAR_INLINE auto bind(int piece, int /*layer*/) const {
        int box = boxes[piece];
        ASHLAR_PER_THREAD(box);
        return [this, state = states[box], sums = patches[piece], share = shares[box]](int i, int j, int k) {
            const Index centre = Index(i, j, k) * ratio;
            const Box under{-centring.nodal * (ratio - 1), ratio - 1};
            double sum = 0;
            double volume = 0;
            for (int n = 0; n < int(under.size()); ++n) {
                const Index offset = under.point(n);
                int open = 0;
                double covered = 0;
                for_cells_at(centre + offset, centring, [&](Index cell) {
                    const int found = state(floor_divide(cell, ratio));
                    open += int{found == open_cell};
                    covered += found == covered_cell ? fine_shares(cell) : 0;
                });
                if (open == 0) continue;
                const double weight =
                    double((ratio - centring.nodal * greater(offset, -offset)).product()) / double(ratio.product());
                sum += weight *
                       FixedSum::value(sums(centre + offset, 0), sums(centre + offset, 1), sums(centre + offset, 2));
                volume += weight * covered / 8;
            }
            share(i, j, k, 0) = sum;
            share(i, j, k, 1) = volume / double(ratio.product());
        };
    }
};

}  // namespace

Field<double> interface_shares(const Field<int>& coarse_states, const Layout& fine, Centring centring,
                               const Scatter& fine_sums) {
    const Layout& coarse = coarse_states.layout();
    const Index ratio = ratio_between(coarse.geometry(), fine.geometry());
    const InterfacePlan& plan = plan_between(coarse, fine, centring, ratio);
    Buffer<std::int64_t> patches(coarse.runtime(), plan.patches, FixedSum::words, "deposit rim");
    patches.array.set_to_zero();
    plan.collect.add("particles: collect sums", fine_sums.sums(), patches.views);

    Field<double> shares(coarse, {.name = "particles.shares", .components = 2, .centring = centring});
    launch("particles: restrict level", plan.pieces, 1,
           TakeShares{plan.boxes.data(), coarse_states.views(coarse_states.ghosts()), patches.views.read_only(),
                      shares.views(0), centring, ratio, VolumeShares::of(fine)});
    return shares;
}

}  // namespace ashlar::detail::inline particles
