#include "ashlar/particles/deposit/density.hpp"

#include "ashlar/amr/operators/interpolation_plan.hpp"
#include "ashlar/geometry/region.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/for_each.hpp"
#include "ashlar/mesh/layout/metric_tables.hpp"
#include "ashlar/particles/deposit/cell_states.hpp"

namespace ashlar::detail::inline particles {
namespace {

// The sums that other boxes and periodic images have for the points of each box.
struct SharedSums {
    Storage storage;
    CopyPlan collect;

    static const SharedSums& of(const LevelSums& sums, Centring centring) {
        const Layout& layout = sums.layout();
        struct Key : CacheKey<SharedSums, Centring, int> {};
        return layout.cached<Key>({centring, sums.halo()}, [&] {
            std::vector<Box> boxes;
            std::vector<Transfer> transfers;
            for (int box = 0; box < layout.local_count(); ++box)
                sums.find_sources(centring, {boxes.emplace_back(centring.points(layout.local_box(box))), box},
                                  transfers);
            std::erase_if(transfers, [&](const Transfer& from) {
                return from.source == layout.local()[from.item] && from.shift == 0;
            });
            return SharedSums{Storage(layout.runtime(), boxes, layout.geometry().active()),
                              CopyPlan(layout, transfers)};
        });
    }
};

struct Deliver {
    double factor;
    int component;
    bool adds;

    ASHLAR_INLINE void store(Index point, const View<double>& to, double density) const {
        to(point, component) = (adds ? to(point, component) : 0) + factor * density;
    }
    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> to, View<const double> from) const {
        store({i, j, k}, to, from(i, j, k));
    }
};

// Views that a level has no use for are null.
struct FindDensity {
    Views<const std::int64_t> own;
    Views<const std::int64_t> shared;
    Views<const int> states;
    Views<const double> from_below;
    Views<const double> from_above;
    Views<double> result;
    Deliver delivery;
    Box walls;        // the cells within them
    Box uncancelled;  // the points that are on no odd wall
    Centring centring;
    double per_unit;
    VolumeShares shares;

    // In cells.
    ASHLAR_INLINE double volume_at(Index point) const {
        if (!shares.metric) {
            const Index inside = lesser(point, walls.hi) - greater(point - centring.nodal, walls.lo) + 1;
            return double(inside.x * inside.y * inside.z) / double((centring.nodal + 1).product());
        }
        double volume = 0;
        for_cells_at(point, centring, [&](Index cell) { volume += walls.contains(cell) ? shares(cell) / 8 : 0; });
        return volume;
    }

    ASHLAR_INLINE double density_at(int box, Index point, double amount) const {
        if (!uncancelled.contains(point)) return 0;
        if (from_above.slots != nullptr) amount += per_unit * from_above[box](point, 0);
        if (states.slots == nullptr) return amount / volume_at(point);
        double open = 0;
        bool hangs = false;
        for_cells_at(point, centring, [&, state = states[box]](Index cell) {
            open += state(cell) == open_cell ? shares(cell) : 0;
            hangs = hangs || (state(cell) == absent_cell && walls.contains(cell));
        });
        const double volume = open / 8.0 + (from_above.slots != nullptr ? from_above[box](point, 1) : 0);
        return hangs ? from_below[box](point) : open > 0 ? amount / volume : 0;
    }

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        ASHLAR_PER_THREAD(box);
        return [this, box, mine = own[box], others = (shared.slots != nullptr ? shared : own)[box], to = result[box]](
                   int i, int j, int k) {
            const Index point(i, j, k);
            const auto word = [&](int n) { return mine(point, n) + (shared.slots != nullptr ? others(point, n) : 0); };
            delivery.store(point, to, density_at(box, point, per_unit * FixedSum::value(word(0), word(1), word(2))));
        };
    }
};

Deliver prepared(const Delivery& delivery) {
    if (!delivery.field.has_values() && delivery.field.components() > 1) fill(delivery.field, 0);
    return {delivery.factor, delivery.component, delivery.adds};
}

std::vector<WorkBox> points_near_edge(const Layout& layout, Centring centring, Index reach) {
    const Index width = reach + layout.geometry().active();
    std::vector<std::vector<Box>> near(layout.local_count());
    for (const auto& [absent, box] : Sources::of(layout, {}, local_points(layout, {}, width)).uncovered)
        near[box].push_back(centring.points(absent.grown(reach)) & centring.points(layout.local_box(box)));
    std::vector<WorkBox> points;
    for (int box = 0; box < layout.local_count(); ++box)
        for (const Box& piece : Region(near[box]).boxes()) points.push_back({piece, box});
    return points;
}

}  // namespace

void find_density(const LevelSums& sums, const DensityTerms& terms, const Delivery& delivery) {
    const char* label = "particles: find density";
    const Layout& layout = sums.layout();
    const Centring centring = delivery.field.centring();
    const SharedSums& plan = SharedSums::of(sums, centring);
    const Views<std::int64_t> own = sums.of(terms.component);
    // A cell belongs to one box, so the others' sums can be added to its own. A shared point would then be counted
    // twice.
    std::optional<Buffer<std::int64_t>> shared;
    if (centring != Centring::cell())
        shared.emplace(layout.runtime(), plan.storage, FixedSum::words, "deposit sums").array.set_to_zero();
    plan.collect.add("particles: collect sums", own.read_only(), shared ? shared->views : own);

    const auto views = [](const auto* field) {
        return field != nullptr ? field->views(field->ghosts()) : decltype(field->views(0)){};
    };
    const Geometry& geometry = layout.geometry();
    const Deliver store = prepared(delivery);
    const KernelRequest request(label, writes(delivery.field));
    launch(label, request.points(), 1,
           FindDensity{own.read_only(), shared ? shared->views.read_only() : Views<const std::int64_t>{},
                       views(terms.states), views(terms.from_below), views(terms.from_above), delivery.field.views(0),
                       store, geometry.domain().grown(geometry.periodic()),
                       terms.parity.uncancelled_points(geometry.domain(), centring), centring,
                       1 / terms.scale / geometry.mean_cell_volume(), VolumeShares::of(layout)});
    request.mark_written();
}

void deliver(const Field<double>& density, const Delivery& delivery) {
    const Deliver store = prepared(delivery);
    for_each_cell("particles: store density", writes(delivery.field), reads(density), store);
}

void take_from_below(const Field<double>& coarse, Field<double>& fine, std::optional<Index> reach) {
    const Layout& layout = fine.layout();
    const Centring centring = fine.centring();
    struct Key : CacheKey<InterpolationPlan, Centring, std::optional<Index>> {};
    const auto& plan = layout.cached<Key>({centring, reach}, coarse.layout(), [&] {
        return InterpolationPlan(coarse.layout(), fine, Interpolation::constant,
                                 reach ? points_near_edge(layout, centring, *reach) : local_points(layout, centring));
    });
    plan.run<double>({coarse.views(0)}, fine.spec(), 0, fine.views(0));
    fine.mark_written();
}

}  // namespace ashlar::detail::inline particles
