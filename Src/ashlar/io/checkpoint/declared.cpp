#include "ashlar/io/checkpoint/declared.hpp"

#include <set>

#include <fmt/ranges.h>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/bodies/cutting/fingerprint.hpp"
#include "ashlar/io/files/value_types.hpp"
#include "ashlar/io/plot/snapshot_reading.hpp"
#include "ashlar/particles/storage/population.hpp"

namespace ashlar::detail::inline io {
namespace {

// By name, all that must be the same in a program and in its checkpoint.
using Descriptions = std::map<std::string, std::string>;

std::string describe(const FieldEntry& field) {
    return fmt::format("{} with the components {} and the centring {}", name_of(field.type),
                       fmt::join(field.component_names, ", "), to_string(field.centring.nodal));
}

std::string describe(bool single_positions, const std::vector<AttributeSpec>& attributes) {
    std::string text = single_positions ? "float32 positions" : "float64 positions";
    for (const AttributeSpec& attribute : attributes)
        text += fmt::format(", {} {}", name_of(attribute.type), attribute.name);
    return text;
}

Descriptions describe(const std::map<std::string, NamedValue>& values) {
    Descriptions all;
    for (const auto& [name, value] : values) all[name] = kind_of(value);
    return all;
}

void require_same(const char* kind, const Descriptions& stored, const Descriptions& declared) {
    for (const auto& [name, text] : declared) {
        const auto found = stored.find(name);
        if (found == stored.end())
            fail("the program declares the {} '{}', which it does not hold{}", kind, name,
                 kind == std::string_view("field") ? "; to start that afresh, declare it with .may_be_missing = true"
                                                   : "");
        if (found->second != text)
            fail("it holds the {} '{}' as {}, and the program declares {}", kind, name, found->second, text);
    }
    for (const auto& [name, text] : stored)
        if (!declared.contains(name)) fail("it holds the {} '{}', which the program does not declare", kind, name);
}

template <class T>
void require_same_key(const char* key, const std::vector<T>& stored, const std::vector<T>& given) {
    if (stored != given)
        fail("it was made with {} = {}, and this run has {}", key, fmt::join(stored, " "), fmt::join(given, " "));
}

std::vector<int> as_numbers(const std::vector<bool>& flags) { return {flags.begin(), flags.end()}; }

}  // namespace

Declared::Declared(Hierarchy whole) : hierarchy(std::move(whole)), fields(hierarchy.saved_fields()) {
    const auto refuse_twins = [](const char* kind, const std::string& name) {
        fail("two {} of the hierarchy are called '{}'; give each its own name", kind, name);
    };
    std::set<std::string> names;
    for (const SavedField& field : fields) {
        field.spec.validate();
        if (!names.insert(field.spec.name).second) refuse_twins("fields", field.spec.name);
    }
    for (Follower* follower : hierarchy.followers())
        if (auto* one = dynamic_cast<Species*>(follower);
            one != nullptr && !species.emplace(one->spec().name, one).second)
            refuse_twins("species", one->spec().name);
}

void Declared::require_match(const CheckpointIndex& index) const {
    const DomainSpec made = index.levels.front().geometry.spec();
    const Geometry geometry = hierarchy.shifted_geometry(index.shift);
    const DomainSpec given = geometry.spec();
    require_same_key<std::string>("mesh.coordinates", {name_of(made.coordinates)}, {name_of(given.coordinates)});
    require_same_key("mesh.cells", made.cells, given.cells);
    require_same_key(index.shift == 0 ? "mesh.lo" : "mesh.lo and the window's shift", made.lo, given.lo);
    require_same_key(index.shift == 0 ? "mesh.hi" : "mesh.hi and the window's shift", made.hi, given.hi);
    require_same_key("mesh.periodic", as_numbers(made.periodic), as_numbers(given.periodic));
    require_same_key("mesh.first_index", made.first_index, given.first_index);
    if (const auto difference = unequal_shape(index.levels.front().geometry, geometry))
        fail("its mesh is not this run's: {}", *difference);

    Descriptions stored_fields;
    Descriptions declared_fields;
    for (const FieldEntry& field : index.fields) stored_fields[field.name] = describe(field);
    for (const SavedField& field : fields)
        if (stored_fields.contains(field.spec.name) || (field.spec.saved && !field.spec.may_be_missing))
            declared_fields[field.spec.name] = describe(entry_for(field, hierarchy.coarsest_geometry()));
    require_same("field", stored_fields, declared_fields);

    Descriptions stored_species;
    Descriptions declared_species;
    for (const SpeciesEntry& one : index.species) {
        // Doubles hold floats exactly, so a run whose float positions have become too coarse can go on in doubles.
        const auto declared = species.find(one.name);
        const bool is_widened = declared != species.end() && !declared->second->spec().single_positions;
        stored_species[one.name] = describe(one.single_positions && !is_widened, one.attributes);
    }
    for (const auto& [name, one] : species)
        declared_species[name] = describe(one->spec().single_positions, one->attributes());
    require_same("species", stored_species, declared_species);

    Descriptions stored_values = describe(index.values);
    const bool has_fingerprint =
        !hierarchy.values().contains(fingerprint_name) && stored_values.erase(fingerprint_name) > 0;
    require_same("value", stored_values, describe(hierarchy.values()));
    require_same_body(hierarchy,
                      has_fingerprint ? std::get_if<std::vector<double>>(&index.values.at(fingerprint_name)) : nullptr);
}

FieldEntry entry_for(const SavedField& field, const Geometry& geometry) {
    FieldEntry entry{field.spec.name, field.type, {field.spec.centring.nodal * geometry.active()}, {}};
    for (int component = 0; component < field.spec.components; ++component)
        entry.component_names.push_back(field.spec.component_name(component));
    return entry;
}

const FieldBase& Declared::values_of(const SavedField& field, const Level& level) {
    const FieldBase& values = field.on(level);
    if (values.layout() != level.layout || values.components() != field.spec.components ||
        values.centring().nodal != field.spec.centring.nodal * level.geometry.active())
        fail(
            "the saved field '{}' is not on the boxes of level {}, or has other components or another centring than "
            "its spec",
            field.spec.name, level.number);
    return values;
}

SpeciesEntry entry_for(const Species& species) {
    return {species.spec().name, species.attributes(), species.spec().single_positions, species.tally(),
            species.population().next_id};
}

}  // namespace ashlar::detail::inline io
