// Each particle is spread over the open cells of its own level. Faces, edges and nodes on the edge of a level take
// their values from the coarser one, so what lands on them is handed down to it, with the volume that they stand for. A
// point's density is then its amount over its volume.

#include "ashlar/particles/deposit.hpp"

#include <utility>

#include "ashlar/amr/average_down.hpp"
#include "ashlar/amr/operators/interpolation_plan.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/for_each.hpp"
#include "ashlar/mesh/layout/metric_tables.hpp"
#include "ashlar/particles/deposit/cell_states.hpp"
#include "ashlar/particles/deposit/fixed_point.hpp"
#include "ashlar/particles/deposit/interface_shares.hpp"
#include "ashlar/particles/storage/attribute_tags.hpp"

namespace ashlar::detail::inline particles {
namespace {

constexpr std::uint64_t infinity_bits = 0x7ff0000000000000;
constexpr int least_exponent = -900;  // of a largest amount, which may be zero

struct Magnitude {
    Amounts amounts;
    ASHLAR_INLINE std::uint64_t operator()(int n) const { return std::bit_cast<std::uint64_t>(amounts[n]) << 1 >> 1; }
};

struct MarkIfNotFinite {
    Magnitude magnitude;
    const std::int64_t* ids;
    ASHLAR_INLINE std::uint64_t operator()(int n) const {
        return magnitude(n) >= infinity_bits ? Species::last_id + 1 - ids[n] : 0;
    }
};

// The power of two by which amounts become units of a FixedSum.
int scale_exponent(const Population& all, const std::vector<Amounts>& amounts) {
    const auto largest = [&](const auto& term_on) {
        return std::uint64_t(all.largest_mark([&](const Store& store, int level) {
            auto term = term_on(level, store);
            return fold_over<Largest>("particles: find largest amount", store.work_list(),
                                      OverParticles<decltype(term)>{term, store.count()});
        }));
    };
    const std::uint64_t bits = largest([&](int level, const Store& /*store*/) { return Magnitude{amounts[level]}; });
    if (bits >= infinity_bits) {
        const std::uint64_t mark = largest(
            [&](int level, const Store& store) { return MarkIfNotFinite{{amounts[level]}, store.arrays().ids}; });
        fail("particle {} of species '{}' has an amount to deposit that is NaN or infinite",
             Species::last_id + 1 - mark, all.spec.name);
    }
    return FixedSum::largest_exponent - greater(int(bits >> 52) - 1022, least_exponent);
}

// The sums that other boxes and periodic images have for the points of each box.
struct SharedSums {
    Storage storage;
    CopyPlan collect;

    static const SharedSums& of(const Layout& layout, Centring centring) {
        struct Key : CacheKey<SharedSums, Centring> {};
        return layout.cached<Key>({centring}, [&] {
            std::vector<Box> boxes;
            std::vector<Transfer> transfers;
            for (int box = 0; box < layout.local_count(); ++box)
                Scatter::find_sources(layout, centring,
                                      {boxes.emplace_back(centring.points(layout.local_box(box))), box}, transfers);
            std::erase_if(transfers, [&](const Transfer& from) {
                return from.source == layout.local()[from.item] && from.shift == 0;
            });
            return SharedSums{Storage(layout.runtime(), boxes, layout.geometry().active()),
                              CopyPlan(layout, transfers)};
        });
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
    Box walls;        // the cells within them
    Box uncancelled;  // the points that are on no odd wall
    Centring centring;
    double per_unit;
    VolumeShares shares;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        ASHLAR_PER_THREAD(box);
        return [this, box, mine = own[box], others = (shared.slots != nullptr ? shared : own)[box], to = result[box]](
                   int i, int j, int k) {
            const Index point(i, j, k);
            if (!uncancelled.contains(point)) {
                to(point) = 0;
                return;
            }
            const auto word = [&](int n) { return mine(point, n) + (shared.slots != nullptr ? others(point, n) : 0); };
            double amount = per_unit * FixedSum::value(word(0), word(1), word(2));
            if (states.slots == nullptr && shares.metric) {
                double volume = 0;
                for_cells_at(point, centring,
                             [&](Index cell) { volume += walls.contains(cell) ? shares(cell) / 8 : 0; });
                to(point) = amount / volume;
                return;
            }
            if (states.slots == nullptr) {
                const Index inside = lesser(point, walls.hi) - greater(point - centring.nodal, walls.lo) + 1;
                to(point) = amount / (double(inside.x * inside.y * inside.z) / double((centring.nodal + 1).product()));
                return;
            }
            double open = 0;
            bool hangs = false;
            for_cells_at(point, centring, [&, state = states[box]](Index cell) {
                open += state(cell) == open_cell ? shares(cell) : 0;
                hangs = hangs || (state(cell) == absent_cell && walls.contains(cell));
            });
            double volume = open / 8.0;
            if (from_above.slots != nullptr) {
                amount += per_unit * from_above[box](point, 0);
                volume += from_above[box](point, 1);
            }
            to(point) = hangs ? from_below[box](point) : open > 0 ? amount / volume : 0;
        };
    }
};

struct Deliver {
    double factor;
    int component;
    bool adds;

    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> to, View<const double> from) const {
        to(i, j, k, component) = (adds ? to(i, j, k, component) : 0) + factor * from(i, j, k);
    }
};

Field<double> prolonged(const Field<double>& coarse, const Layout& layout) {
    Field<double> fine(layout, coarse.spec(), Unwritten{});
    struct Key : CacheKey<InterpolationPlan, Centring> {};
    const auto& plan = layout.cached<Key>({fine.centring()}, coarse.layout(), [&] {
        std::vector<WorkBox> points;
        points.reserve(layout.local_count());
        for (int box = 0; box < layout.local_count(); ++box) points.push_back({fine.valid_points(box), box});
        return InterpolationPlan(coarse.layout(), fine, Interpolation::constant, points);
    });
    plan.run<double>({coarse.views(0)}, fine.spec(), 0, fine.views(0));
    return fine;
}

// `states` are the level's, or null if no point is shared between levels. `below` is what this gave for the next
// coarser level.
Field<double> density_on(const Hierarchy& hierarchy, int level, const Spreading& spreading,
                         const std::vector<Scatter>& sums, const Field<int>* states, const Field<double>* below) {
    const Layout& layout = hierarchy[level].layout;
    const Centring centring = spreading.centring;
    const SharedSums& plan = SharedSums::of(layout, centring);
    // A cell belongs to one box, so the others' sums can be added to its own. A shared point would then be counted
    // twice.
    std::optional<Buffer<std::int64_t>> shared;
    if (centring != Centring::cell())
        shared.emplace(layout.runtime(), plan.storage, FixedSum::words, "deposit sums").array.set_to_zero();
    plan.collect.add("particles: collect sums", sums[level].sums(),
                     shared ? shared->views : sums[level].sums_to_change());

    std::optional<const Field<double>> from_below;
    std::optional<const Field<double>> from_above;
    if (states != nullptr && level > 0) from_below.emplace(prolonged(*below, layout));
    if (states != nullptr && level + 1 < hierarchy.level_count())
        from_above.emplace(interface_shares(*states, hierarchy[level + 1].layout, centring, sums[level + 1]));
    const auto views = [](const auto& field) {
        return field ? field->views(field->ghosts()) : decltype(field->views(0)){};
    };

    Field<double> result(layout, {.name = "particles.density", .centring = centring}, Unwritten{});
    const Geometry& geometry = layout.geometry();
    launch(
        "particles: find density", KernelRequest("particles: find density", writes(result)).points(), 1,
        FindDensity{sums[level].sums(), shared ? shared->views.read_only() : Views<const std::int64_t>{}, views(states),
                    views(from_below), views(from_above), result.views(0), geometry.domain().grown(geometry.periodic()),
                    spreading.parity.uncancelled_points(geometry.domain(), centring), centring,
                    1 / spreading.scale / geometry.mean_cell_volume(), VolumeShares::of(layout)});
    result.mark_written();
    return result;
}

void deposit_all(const Species& species, const std::vector<Amounts>& amounts, AmrField<double>& target,
                 const DepositOptions& options) {
    Population& all = species.population();
    const Hierarchy& hierarchy = all.hierarchy;
    if (&target.hierarchy().levels() != &hierarchy.levels())
        fail("species '{}' cannot deposit on field '{}', which is of another hierarchy", all.spec.name,
             target.spec().name);
    target[0].require_component(options.component);
    if (!std::isfinite(options.factor))
        fail("a deposit on field '{}' was given the factor {}", target.spec().name, options.factor);
    for (int level = 0; options.adds && level < hierarchy.level_count(); ++level)
        target[level].require_values("a deposit that adds");

    const LaunchBatch batch(hierarchy.runtime().device());
    const bool is_refined = hierarchy.level_count() > 1;
    std::vector<Field<int>> states;
    states.reserve(amounts.size());
    for (const Level& level : hierarchy.levels())
        if (is_refined) states.push_back(cell_states(hierarchy, level));

    DeviceArray<ScaleFindings> findings(hierarchy.runtime(), 1);
    Spreading spreading{target[0].centring(), options.shape, WallParity::of(target, options.component), 0,
                        findings.data()};
    std::vector<Scatter> sums;
    sums.reserve(amounts.size());
    const auto scatter = [&](int exponent) {
        spreading.scale = std::ldexp(1.0, exponent);
        findings.set_to_zero();
        sums.clear();
        for (const Level& level : hierarchy.levels())
            sums.emplace_back(*all.levels[level], level.layout, is_refined ? &states[level] : nullptr, amounts[level],
                              spreading);
    };
    // The scale follows from the largest amount, and seldom changes. Trying the last one saves a pass to find that.
    auto& [exponent, is_steady] = all.deposit_scales[{target.spec().name, options.component}];
    if (is_steady) {
        scatter(exponent);
        const ScaleFindings found = findings.to_host().front();
        is_steady = hierarchy.runtime().ranks().max(found.is_exceeded != 0 ? 2 : int{found.is_filled}) == 1;
    }
    if (!is_steady) {
        const int found = scale_exponent(all, amounts);
        is_steady = std::exchange(exponent, found) == found && found < FixedSum::largest_exponent - least_exponent;
        scatter(found);
    }

    const bool shares_points = is_refined && spreading.centring != Centring::cell();
    std::vector<Field<double>> densities;
    densities.reserve(amounts.size());
    for (const Level& level : hierarchy.levels())
        densities.push_back(density_on(hierarchy, level, spreading, sums, shares_points ? &states[level] : nullptr,
                                       level > 0 ? &densities.back() : nullptr));
    for (int level = all.finest(); level >= 0; --level) {
        if (level < all.finest()) average_down(densities[level + 1], densities[level]);
        if (!target[level].has_values()) fill(target[level], 0);
        for_each_cell("particles: store density", updates(target[level]), reads(densities[level]),
                      Deliver{options.factor, options.component, options.adds});
    }
}

}  // namespace

void prepare_deposit(const Species& species) { species.population().require_redistributed("deposit"); }

void deposit_attribute(const Species& species, int number, std::uint32_t tag, AmrField<double>& target,
                       const DepositOptions& options) {
    if (!has_attribute(species.attributes(), number, tag))
        refuse_attribute("a deposit of species '" + species.spec().name + "' on field '" + target.spec().name + "'",
                         tag);
    prepare_deposit(species);
    std::vector<Amounts> amounts;
    amounts.reserve(species.population().levels.size());
    for (const auto& level : species.population().levels)
        amounts.push_back({level->store.values_of(number), species.attributes()[number].type});
    deposit_all(species, amounts, target, options);
}

void deposit_amounts(const Species& species, const std::vector<DeviceArray<double>>& arrays, AmrField<double>& target,
                     const DepositOptions& options) {
    std::vector<Amounts> amounts;
    amounts.reserve(arrays.size());
    for (const DeviceArray<double>& array : arrays) amounts.push_back({array.data(), ValueType::float64});
    deposit_all(species, amounts, target, options);
}

}  // namespace ashlar::detail::inline particles
