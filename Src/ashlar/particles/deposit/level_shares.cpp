#include "ashlar/particles/deposit/level_shares.hpp"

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

// Some coarse points, in pieces, and for each piece the fine points under it.
struct SharesPlan {
    DeviceArray<int> boxes;
    WorkList pieces;
    Storage patches;
    CopyPlan collect;

    [[nodiscard]] Buffer<std::int64_t> sums_under(const LevelSums& fine, int component) const {
        Buffer<std::int64_t> sums(fine.layout().runtime(), patches, FixedSum::words, "deposit patches");
        sums.array.set_to_zero();
        collect.add("particles: collect sums", fine.of(component).read_only(), sums.views);
        return sums;
    }
};

// The points on the edge of `cover`, or else all within `margin` of it.
std::vector<WorkBox> find_pieces(const Layout& coarse, const Layout& cover, Centring centring,
                                 std::optional<Index> margin) {
    const Index reach = margin.value_or(0) + coarse.geometry().active();
    std::vector<WorkBox> pieces;
    for (int box = 0; box < coarse.local_count(); ++box) {
        const Box points = centring.points(coarse.local_box(box));
        std::vector<Box> near;
        std::vector<Box> within;
        cover.for_each_overlap(points.grown(reach), [&](int number, const Box& /*part*/, Index shift) {
            const Box covered = centring.points(cover.boxes()[number].shifted(-shift));
            near.push_back(covered.grown(margin.value_or(0)) & points);
            if (!margin) within.push_back(covered.grown(-centring.nodal) & points);
        });
        for (const Box& piece : (Region(near) - Region(within)).boxes()) pieces.push_back({piece, box});
    }
    return pieces;
}

// Around the first fine point of a coarse one.
ASHLAR_INLINE Box offsets_under(Index ratio, Centring centring) { return {-centring.nodal * (ratio - 1), ratio - 1}; }

ASHLAR_INLINE double weight_at(Index offset, Index ratio, Centring centring) {
    return double((ratio - centring.nodal * greater(offset, -offset)).product()) / double(ratio.product());
}

const SharesPlan& plan_between(const Layout& coarse, const LevelSums& sums, Centring centring, bool is_edge_only) {
    const Layout& fine = sums.layout();
    struct Key : CacheKey<SharesPlan, Centring, int, bool> {};
    return coarse.cached<Key>({centring, sums.halo(), is_edge_only}, fine, [&] {
        const Index ratio = ratio_between(coarse.geometry(), fine.geometry());
        const Index margin = ceil_divide(sums.halo() * coarse.geometry().active(), ratio);
        std::vector<WorkBox> pieces =
            find_pieces(coarse, fine.coarsened(ratio), centring, is_edge_only ? std::nullopt : std::optional(margin));
        const Box under = offsets_under(ratio, centring);
        std::vector<int> boxes;
        std::vector<Box> patches;
        std::vector<Transfer> transfers;
        for (WorkBox& piece : pieces) {
            boxes.push_back(std::exchange(piece.item, int(patches.size())));
            patches.push_back({piece.box.lo * ratio + under.lo, piece.box.hi * ratio + under.hi});
            sums.find_sources(centring, {patches.back(), piece.item}, transfers);
        }
        const Runtime& runtime = coarse.runtime();
        return SharesPlan{DeviceArray<int>(runtime, boxes), WorkList(runtime, pieces),
                          Storage(runtime, patches, coarse.geometry().active()), CopyPlan(fine, transfers)};
    });
}

struct TakeAllShares {
    const int* boxes;
    Views<const std::int64_t> patches;
    Views<const double> taken_over;  // with no slots if there is nothing
    Views<double> shares;
    Centring centring;
    Index ratio;

    ASHLAR_INLINE auto bind(int piece, int /*layer*/) const {
        ASHLAR_PER_THREAD(piece);
        return [this, piece, sums = patches[piece], share = shares[boxes[piece]]](int i, int j, int k) {
            const Box under = offsets_under(ratio, centring);
            double sum = 0;
            for (int n = 0; n < int(under.size()); ++n) {
                const Index point = Index(i, j, k) * ratio + under.point(n);
                const double more = taken_over.slots != nullptr ? taken_over[piece](point) : 0;
                sum += weight_at(under.point(n), ratio, centring) *
                       (FixedSum::value(sums(point, 0), sums(point, 1), sums(point, 2)) + more);
            }
            share(i, j, k) = sum;
        };
    }
};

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
            const Box under = offsets_under(ratio, centring);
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
                const double weight = weight_at(offset, ratio, centring);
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

Field<double> interface_shares(const Field<int>& coarse_states, const LevelSums& fine, Centring centring) {
    const Layout& coarse = coarse_states.layout();
    const Index ratio = ratio_between(coarse.geometry(), fine.layout().geometry());
    const SharesPlan& plan = plan_between(coarse, fine, centring, true);
    const Buffer<std::int64_t> patches = plan.sums_under(fine, 0);

    Field<double> shares(coarse, {.name = "particles.shares", .components = 2, .centring = centring});
    launch("particles: restrict level", plan.pieces, 1,
           TakeShares{plan.boxes.data(), coarse_states.views(coarse_states.ghosts()), patches.views.read_only(),
                      shares.views(0), centring, ratio, VolumeShares::of(fine.layout())});
    return shares;
}

Field<double> all_shares(const Layout& coarse, const LevelSums& fine, int component, Centring centring,
                         const Field<double>* taken_over) {
    const SharesPlan& plan = plan_between(coarse, fine, centring, false);
    const Buffer<std::int64_t> patches = plan.sums_under(fine, component);
    std::optional<Buffer<double>> more;
    if (taken_over != nullptr) {
        struct Key : CacheKey<CopyPlan, Centring, int> {};
        const CopyPlan& gather = coarse.cached<Key>({centring, fine.halo()}, fine.layout(), [&] {
            std::vector<WorkBox> wanted;
            for (const Slot& slot : plan.patches.slots()) wanted.push_back({slot.box, int(wanted.size())});
            return CopyPlan(fine.layout(),
                            Sources::of(fine.layout(), centring, wanted, Sources::Gaps::ignored).transfers);
        });
        more.emplace(coarse.runtime(), plan.patches, 1, "deposit patches").array.set_to_zero();
        gather.run<double>("particles: collect sums", {taken_over->views(0)}, more->views);
    }
    Field<double> shares(coarse, {.name = "particles.shares", .centring = centring});
    launch("particles: restrict level", plan.pieces, 1,
           TakeAllShares{plan.boxes.data(), patches.views.read_only(),
                         more ? more->views.read_only() : Views<const double>{}, shares.views(0), centring,
                         ratio_between(coarse.geometry(), fine.layout().geometry())});
    return shares;
}

}  // namespace ashlar::detail::inline particles
