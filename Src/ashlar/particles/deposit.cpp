// Each particle is spread over the open cells of its own level. Faces, edges and nodes on the edge of a level take
// their values from the coarser one, so what lands on them is handed down to it, with the volume that they stand for. A
// point's density is then its amount over its volume.

#include "ashlar/particles/deposit.hpp"

#include <utility>

#include "ashlar/amr/average_down.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/particles/deposit/cell_states.hpp"
#include "ashlar/particles/deposit/cloud.hpp"
#include "ashlar/particles/deposit/density.hpp"
#include "ashlar/particles/deposit/level_shares.hpp"
#include "ashlar/particles/deposit/scatter.hpp"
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

// Tries the scale of the last deposit first. It follows from the largest amount, and seldom changes, so that saves a
// pass to find it. Sets the scale of `spreading`.
std::vector<LevelSums> scatter_levels(Population& all, const std::vector<Amounts>& amounts,
                                      const std::vector<Field<int>>& states, Spreading& spreading,
                                      std::pair<int, bool>& last_scale) {
    DeviceArray<ScaleFindings> findings(all.runtime(), 1);
    spreading.findings = findings.data();
    std::vector<LevelSums> sums;
    const auto scatter_with = [&](int exponent) {
        spreading.scale = std::ldexp(1.0, exponent);
        findings.set_to_zero();
        sums.clear();
        for (const Level& level : all.hierarchy.levels())
            sums.push_back(scatter(*all.levels[level], level.layout, states.empty() ? nullptr : &states[level],
                                   amounts[level], spreading));
    };
    auto& [exponent, is_steady] = last_scale;
    if (is_steady) {
        scatter_with(exponent);
        const ScaleFindings found = findings.to_host().front();
        is_steady = all.runtime().ranks().max(found.is_exceeded != 0 ? 2 : int{found.is_filled}) == 1;
    }
    if (!is_steady) {
        const int found = scale_exponent(all, amounts);
        is_steady = std::exchange(exponent, found) == found && found < FixedSum::largest_exponent - least_exponent;
        scatter_with(found);
    }
    spreading.findings = nullptr;
    return sums;
}

// Coarsest first.
std::vector<Field<double>> densities_of(const std::vector<LevelSums>& sums, const std::vector<Field<int>>& states,
                                        Centring centring, const DensityTerms& common) {
    const FieldSpec spec{.name = "particles.density", .centring = centring};
    std::vector<Field<double>> densities;
    densities.reserve(sums.size());
    for (std::size_t level = 0; level < sums.size(); ++level) {
        DensityTerms terms = common;
        std::optional<Field<double>> from_below;
        std::optional<Field<double>> from_above;
        if (centring != Centring::cell()) terms.states = &states[level];
        if (terms.states != nullptr && level > 0) {
            take_from_below(densities.back(), from_below.emplace(sums[level].layout(), spec, Unwritten{}));
            terms.from_below = &*from_below;
        }
        if (terms.states != nullptr && level + 1 < sums.size())
            terms.from_above = &from_above.emplace(interface_shares(states[level], sums[level + 1], centring));
        find_density(sums[level], terms, {densities.emplace_back(sums[level].layout(), spec, Unwritten{})});
    }
    return densities;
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
    Spreading spreading{target[0].centring(), options.shape.widths, 0, nullptr};
    std::vector<Field<int>> states;
    for (const Level& level : hierarchy.levels())
        if (all.finest() > 0)
            states.push_back(
                cell_states(hierarchy, level, greater(cloud_reach(spreading.widths, spreading.centring), 1)));
    const WallParity parity = WallParity::of(hierarchy, target[0].spec(), options.component);
    const std::vector<LevelSums> sums =
        scatter_levels(all, amounts, states, spreading, all.deposit_scales[{target.spec().name, options.component}]);
    for (const LevelSums& level : sums) level.fold_at_walls(0, spreading.centring, parity);

    const DensityTerms terms{0, parity, spreading.scale};
    const auto delivery = [&](int level) {
        return Delivery{target[level], options.component, options.factor, options.adds};
    };
    if (all.finest() == 0) return find_density(sums.front(), terms, delivery(0));
    std::vector<Field<double>> densities = densities_of(sums, states, spreading.centring, terms);
    for (int level = all.finest(); level >= 0; --level) {
        if (level < all.finest()) average_down(densities[level + 1], densities[level]);
        deliver(densities[level], delivery(level));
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
