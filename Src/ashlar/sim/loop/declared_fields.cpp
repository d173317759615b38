#include "ashlar/sim/loop/declared_fields.hpp"

#include <algorithm>
#include <utility>

#include "ashlar/base/hash.hpp"
#include "ashlar/base/numerics/magnitude.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/per_axis.hpp"
#include "ashlar/device/fft/library.hpp"
#include "ashlar/mesh/kernel/largest_magnitude.hpp"
#include "ashlar/mesh/layout/field_snapshot.hpp"
#include "ashlar/mesh/measures.hpp"
#include "ashlar/particles/storage/finite_check.hpp"

namespace ashlar::detail::inline sim {
namespace {

// "(3, 4)" in 2D.
template <class Vector>
std::string on_active_axes(const Vector& vector, int dimensions) {
    return '(' + per_axis(vector, dimensions, ", ") + ')';
}

}  // namespace

template <class Visit>
void DeclaredFields::for_each(const Visit& visit) const {
    for (const auto& any : fields_) std::visit([&](const auto& field) { visit(std::as_const(*field)); }, any);
}

void DeclaredFields::require_new(const std::string& name) const {
    for (const FieldSpec& spec : specs())
        if (spec.name == name) fail("field '{}' is declared twice; give each its own name", name);
}

template <FieldValue T>
AmrField<T>& DeclaredFields::add(FieldSpec spec) {
    require_new(spec.name);
    for (const Side side : walls_of(hierarchy_.coarsest_geometry()))
        for (int component = 0; component < spec.components; ++component)
            if (spec.boundaries.at(side, component).kind == Boundary::Kind::open)
                require_fft(fmt::format("the open boundary of field '{}'", spec.name));
    auto& field = static_cast<AmrField<T>&>(
        *owned_fields_.emplace_back(std::make_unique<AmrField<T>>(hierarchy_, std::move(spec))));
    fields_.emplace_back(&field);
    return field;
}

void DeclaredFields::add_derived(FieldSpec spec, Deriver compute) {
    spec.validate();
    require_new(spec.name);
    if (hierarchy_.level_count() > 0) fail("field '{}' must be derived before the simulation starts", spec.name);
    if (!compute) fail("field '{}' cannot be derived by an empty function", spec.name);
    derived_.push_back({std::move(spec), std::move(compute)});
}

Species& DeclaredFields::add(SpeciesSpec spec) {
    if (tallies().contains(spec.name)) fail("species '{}' is declared twice; give each its own name", spec.name);
    return *species_.emplace_back(std::make_unique<Species>(hierarchy_, std::move(spec)));
}

std::map<std::string, Tally> DeclaredFields::tallies() const {
    std::map<std::string, Tally> by_name;
    for (const auto& species : species_) by_name[species->spec().name] = species->tally();
    return by_name;
}

std::vector<FieldSpec> DeclaredFields::specs() const {
    std::vector<FieldSpec> all;
    for_each([&](const auto& field) { all.push_back(field.spec()); });
    for (const Derived& field : derived_) all.push_back(field.spec);
    return all;
}

std::vector<FieldSpec> DeclaredFields::derived_specs() const {
    std::vector<FieldSpec> all = specs();
    all.erase(all.begin(), all.begin() + std::ssize(fields_));
    return all;
}

void DeclaredFields::with_ghosts_filled(const std::function<void()>& work) const {
    std::vector<std::pair<FieldBase*, FieldSnapshot>> before;
    const auto save = [&](auto* field) {
        for (const Level& level : hierarchy_.levels())
            before.emplace_back(&(*field)[level], FieldSnapshot((*field)[level]));
    };
    for (const Any& any : fields_) std::visit(save, any);
    // Only now, because a boundary function may fill other fields than its own.
    for (const Any& any : fields_) std::visit([](auto* field) { field->fill_ghosts(); }, any);
    work();
    for (const auto& [field, snapshot] : before) snapshot.restore(*field);
}

Field<double> DeclaredFields::derive(std::size_t number, const Level& level) const {
    Field<double> values(level.layout, derived_[number].spec);
    derived_[number].compute(level, values);
    return values;
}

std::vector<SpeciesSpec> DeclaredFields::species_specs() const {
    std::vector<SpeciesSpec> all;
    all.reserve(species_.size());
    for (const auto& species : species_) all.push_back(species->spec());
    return all;
}

double DeclaredFields::bytes_on(const Box& cells) const {
    const Geometry& geometry = hierarchy_.coarsest_geometry();
    double bytes = 0;
    for_each([&]<class T>(const AmrField<T>& field) {
        const FieldSpec& spec = field.spec();
        const Index extent = cells.extent() + (spec.centring.nodal + 2 * spec.ghosts) * geometry.active();
        bytes += double(extent.x) * extent.y * extent.z * spec.components * sizeof(T) * (spec.evolves ? 2 : 1);
    });
    return bytes;
}

DeclaredFields::Shown DeclaredFields::show(const Selection& selection) {
    Shown shown{{.levels = {}, .time = hierarchy_[0].time}};
    for (const Level& level : hierarchy_.levels()) {
        std::vector<AnyField> fields;
        for_each([&](const auto& field) {
            if (selection.fields.contains(field.spec().name)) fields.emplace_back(&field[level]);
        });
        shown.snapshot.levels.push_back({std::move(fields), level.steps});
    }
    const auto is_shown = [&](const Derived& derived) { return selection.fields.contains(derived.spec.name); };
    const auto add_derived_fields = [&] {
        for (const Level& level : hierarchy_.levels())
            for (std::size_t number = 0; number < derived_.size(); ++number)
                if (is_shown(derived_[number]))
                    shown.snapshot.levels[level].fields.emplace_back(
                        &shown.derived.emplace_back(derive(number, level)));
    };
    if (std::ranges::any_of(derived_, is_shown)) with_ghosts_filled(add_derived_fields);
    for (const auto& species : species_)
        if (selection.species.contains(species->spec().name)) shown.snapshot.species.push_back(species.get());
    return shown;
}

std::uint64_t DeclaredFields::digest() const {
    std::uint64_t all = 0;
    for_each([&](const auto& field) {
        if (field.spec().saved) all = mix_bits(all ^ ashlar::digest(field));
    });
    for (const auto& species : species_) all = mix_bits(all ^ ashlar::digest(*species));
    return all;
}

void DeclaredFields::require_finite() const {
    const std::int64_t step = hierarchy_[0].steps;
    const char* const advice = step == 0
                                   ? "check the initial state"
                                   : "try a lower time.cfl, or debug.trap_fpe=1 to stop where it arises; or look for a "
                                     "value that advance does not write, or a read of ghosts without a Reach";
    std::vector<const FieldBase*> all;
    for (const Level& level : hierarchy_.levels()) for_each([&](const auto& field) { all.push_back(&field[level]); });
    const bool is_sound = is_finite(largest_magnitude("look for NaN", all));
    // Finest first: averaging down has copied its faults to the coarser levels.
    for (int number = hierarchy_.level_count() - 1; number >= 0 && !is_sound; --number) {
        const Level& level = hierarchy_[number];
        for_each([&](const auto& field) {
            const auto found = first_non_finite(field[level]);
            if (!found) return;
            const FieldSpec& spec = field[level].spec();
            const Index at = found->point;
            const int dimensions = level.geometry.dimensions();
            fail("field '{}'{} is NaN or infinite on level {} in cell {}, at {}, after step {} (time {}); {}{}",
                 spec.name, spec.mention_of(found->component), number, on_active_axes(at, dimensions),
                 on_active_axes(level.geometry.host_position(at, spec.centring), dimensions), step, level.time, advice,
                 level.geometry.advice_on_nan());
        });
    }
    for (const auto& species : species_)
        if (const auto found = first_non_finite_attribute(*species))
            fail("attribute '{}' of species '{}' is NaN or infinite in particle {}, after step {} (time {}); {}",
                 found->name, species->spec().name, found->particle, step, hierarchy_[0].time, advice);
}

void DeclaredFields::require_written(const Level& level) const {
    for_each([&](const auto& field) {
        if (!field[level].has_values())
            fail(
                "a step of level {} did not write field '{}'; write it from its old values, or declare it with "
                ".evolves = false",
                level.number, field.spec().name);
    });
}

#define ASHLAR_INSTANTIATE(T) template AmrField<T>& DeclaredFields::add(FieldSpec);
ASHLAR_FOR_EACH_FIELD_VALUE(ASHLAR_INSTANTIATE)
#undef ASHLAR_INSTANTIATE

}  // namespace ashlar::detail::inline sim
