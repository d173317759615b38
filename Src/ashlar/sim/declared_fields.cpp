#include "ashlar/sim/declared_fields.hpp"

#include <utility>

#include "ashlar/base/fail.hpp"
#include "ashlar/base/hash.hpp"
#include "ashlar/mesh/measures.hpp"

namespace ashlar::detail {
namespace {

// "(3, 4)" in 2D.
template <class Vector>
std::string on_active_axes(const Vector& vector, int dimensions) {
    std::string text = "(";
    for (int axis = 0; axis < dimensions; ++axis)
        text += fmt::format("{}{}", vector[axis], axis + 1 < dimensions ? ", " : ")");
    return text;
}

}  // namespace

template <class Visit>
void DeclaredFields::for_each(const Visit& visit) const {
    for (const auto& any : fields_) std::visit([&](const auto& field) { visit(std::as_const(*field)); }, any);
}

template <FieldValue T>
AmrField<T>& DeclaredFields::add(FieldSpec spec) {
    auto added = std::make_unique<AmrField<T>>(hierarchy_, std::move(spec));
    const FieldSpec& mine = added->spec();
    for_each([&](const auto& field) {
        if (field.spec().name == mine.name) fail("field '{}' is declared twice; give each its own name", mine.name);
    });
    return *std::get<Owned<T>>(fields_.emplace_back(std::move(added)));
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

std::vector<std::string> DeclaredFields::plotted_components() const {
    std::vector<std::string> names;
    for_each([&](const auto& field) {
        for (int component = 0; field.spec().plotted && component < field.spec().components; ++component)
            names.push_back(field.spec().component_name(component));
    });
    return names;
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

Snapshot DeclaredFields::snapshot() const {
    Snapshot snapshot{.levels = {}, .time = hierarchy_[0].time};
    for (const Level& level : hierarchy_.levels()) {
        snapshot.levels.push_back({{}, level.steps});
        for_each([&](const auto& field) {
            if (field.spec().plotted) snapshot.levels.back().fields.emplace_back(&field[level]);
        });
    }
    for (const auto& species : species_)
        if (species->spec().plotted) snapshot.species.push_back(species.get());
    return snapshot;
}

std::uint64_t DeclaredFields::digest() const {
    std::uint64_t all = 0;
    for_each([&](const auto& field) { all = mix_bits(all ^ ashlar::digest(field)); });
    for (const auto& species : species_) all = mix_bits(all ^ ashlar::digest(*species));
    return all;
}

void DeclaredFields::require_finite() const {
    // Finest first: averaging down has copied its faults to the coarser levels.
    for (int number = hierarchy_.level_count() - 1; number >= 0; --number) {
        const Level& level = hierarchy_[number];
        for_each([&](const auto& field) {
            const auto found = first_non_finite(field[level]);
            if (!found) return;
            const FieldSpec& spec = field[level].spec();
            const Index at = found->point;
            const int dimensions = level.geometry.dimensions();
            const std::int64_t step = hierarchy_[0].steps;
            fail("field '{}'{} is NaN or infinite on level {} in cell {}, at {}, after step {} (time {}); {}",
                 spec.name,
                 spec.components > 1 ? fmt::format(", component '{}',", spec.component_name(found->component)) : "",
                 number, on_active_axes(at, dimensions),
                 on_active_axes(level.geometry.position(at.x, at.y, at.z, spec.centring), dimensions), step, level.time,
                 step == 0 ? "check the initial state"
                           : "try a lower time.cfl, or debug.trap_fpe=1 to stop where it arises");
        });
    }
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

}  // namespace ashlar::detail
