#include "ashlar/particles/deposit/targets.hpp"

#include "ashlar/base/support/fail.hpp"
#include "ashlar/particles/deposit/density.hpp"
#include "ashlar/particles/deposit/level_shares.hpp"

namespace ashlar::detail::inline particles {
namespace {

constexpr int longest_reach = 16;

}  // namespace

double DepositTarget::scale() const { return std::ldexp(1.0, FixedSum::largest_exponent - 1 - std::ilogb(largest)); }

DepositTargets::DepositTargets(const char* label, Population& all, int first, int last,
                               std::vector<DepositTarget> targets)
    : hierarchy_(all.hierarchy), first_(first), last_(last), targets_(std::move(targets)) {
    first == last ? all.require_boxes("deposit") : all.require_redistributed("deposit");
    int components = 0;
    int halo = bin_halo;
    for (DepositTarget& target : targets_) {
        target.reach = target.reach * hierarchy_.coarsest_geometry().active();
        require_sound(label, target);
        components += target.field.on(first).components();
        halo = greater(halo, target.reach.largest() + 1);
    }
    // Within a coarser level's step, a particle may have left its own by a cell of that level.
    if (first > 0) halo += hierarchy_.ratio(first).largest();
    for (int level = first; level <= last; ++level) {
        const Layout& layout = hierarchy_[level].layout;
        Population::OnLevel& here = *all.levels[level];
        if (here.bins.make_room_for(components) && all.keeps_order.use_count() == 1)
            here.bins.sort(here.store, layout, false);
        sums_.emplace_back(layout, halo, components);
    }
}

void DepositTargets::require_sound(const char* label, const DepositTarget& target) const {
    const std::string& name = target.field.on(first_).name();
    if (!std::isfinite(target.largest) || target.largest < 1e-250 || target.largest > 1e250)
        fail("kernel '{}' deposits on field '{}' with .largest = {}; give a bound on each amount, from 1e-250 to 1e250",
             label, name, target.largest);
    if (target.reach.smallest() < 0 || target.reach.largest() > longest_reach)
        fail("kernel '{}' deposits on field '{}' with the reach {}; it may be 0 to {}", label, name,
             to_string(target.reach), longest_reach);
    for (int level = first_; level <= last_; ++level) {
        const Field<double>& field = target.field.on(level);
        if (field.layout() != hierarchy_[level].layout)
            fail(
                "kernel '{}' deposits on field '{}', which is not on level {} of its species; give an AmrField of the "
                "same hierarchy, or name the Field's level, as in moves(species, level)",
                label, name, level);
        hierarchy_.runtime().ranks().together([&] {
            if (field.layout().local_count() > 0)
                field.require_values(fmt::format("kernel '{}', which adds to it,", label));
        });
        // What falls beside a level must lie on the one below, to be handed further down.
        if (level > first_ + 1 && !all_at_most(target.reach, greater(field.ghosts(), 1) + hierarchy_.ratio(level)))
            fail(
                "kernel '{}' deposits on field '{}' with a reach of {}, which is further than its levels nest; declare "
                "it with so many ghosts",
                label, name, target.reach.largest());
    }
}

void DepositTargets::deliver_all() const {
    const LaunchBatch batch(hierarchy_.runtime().device());
    for (int among_all = 0; const DepositTarget& target : targets_)
        for (int component = 0; component < target.field.on(first_).components(); ++component)
            deliver_component(target, component, among_all++);
}

void DepositTargets::deliver_component(const DepositTarget& target, int component, int among_all) const {
    const Centring centring = target.field.on(first_).centring();
    DensityTerms terms{among_all, WallParity::of(hierarchy_, target.field.on(first_).spec(), component, target.along),
                       target.scale()};
    for (const LevelSums& level : sums_) level.fold_at_walls(among_all, centring, terms.parity);
    const auto delivery = [&](int level) { return Delivery{target.field.on(level), component, 1, true}; };
    if (first_ == last_) return find_density(sums_.front(), terms, delivery(first_));

    std::vector<Field<double>> densities;  // finest first
    std::optional<Field<double>> from_above;
    for (int level = last_; level >= first_; --level) {
        terms.from_above = from_above ? &*from_above : nullptr;
        std::optional<Field<double>> for_below;
        if (level > first_)
            for_below = all_shares(hierarchy_[level - 1].layout, sums(level), among_all, centring, terms.from_above);
        densities.emplace_back(hierarchy_[level].layout, FieldSpec{.name = "particles.density", .centring = centring},
                               Unwritten{});
        find_density(sums(level), terms, {densities.back()});
        from_above = std::move(for_below);
    }
    for (int level = first_; level <= last_; ++level) {
        Field<double>& density = densities[last_ - level];
        if (level > first_) take_from_below(densities[last_ - level + 1], density, target.reach);
        deliver(density, delivery(level));
    }
}

}  // namespace ashlar::detail::inline particles
