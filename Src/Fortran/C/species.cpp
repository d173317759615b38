#include <algorithm>

#include "ashlar/io/plot_particles.hpp"
#include "ashlar/particles/population.hpp"
#include "attributes.hpp"

namespace ashlar::c {

AnyAttribute attribute_of(const Species& species, const std::string& name, const char* argument) {
    const std::vector<AttributeSpec>& all = species.attributes();
    const auto found = std::ranges::find(all, name, &AttributeSpec::name);
    if (found != all.end()) return {int(found - all.begin()), found->tag, found->type};
    std::string known;
    for (const AttributeSpec& attribute : all) known += (known.empty() ? "" : ", ") + attribute.name;
    refuse(argument, "names '{}', which species '{}' does not have; it has {}", name, species.spec().name,
           known.empty() ? "no attributes" : known);
}

std::vector<AnyAttribute> attributes_of(const Species& species, Named<const char*> names) {
    std::vector<AnyAttribute> found;
    for (const std::string& name : words_of(names.value)) found.push_back(attribute_of(species, name, names.name));
    return found;
}

}  // namespace ashlar::c

using namespace ashlar;
using namespace ashlar::c;

namespace {

void set_value(ParticleTable& table, std::int64_t row, const AnyAttribute& attribute, double value) {
    const bool is_int = std::abs(value) <= std::numeric_limits<int>::max() && value == std::trunc(value);
    if (attribute.type == ValueType::int32 && !is_int)
        refuse("values", "has {} for '{}', which holds integers", value, table.attributes()[attribute.number].name);
    detail::with_type(attribute.type, [&]<class T>(T /*zero*/) { table.set(row, attribute.as<T>(), T(value)); });
}

}  // namespace

int ashlar_species_create(ashlar_handle hierarchy, const ashlar_species_spec* spec, ashlar_handle* species) {
    return guarded(__func__, [&] {
        required(NAMED(species)) = make<Species>(hierarchy_of(NAMED(hierarchy)), spec_of(required(NAMED(spec))));
    });
}

int ashlar_species_add_attribute(ashlar_handle species, const char* name, int type, int along) {
    return guarded(__func__, [&] {
        const Along axis = along == ASHLAR_ALL ? Along{} : Along{index_within(NAMED(along), 3, "axis", "space")};
        with_field_type(NAMED(type), [&]<class T>(T /*zero*/) {
            species_of(NAMED(species)).add_attribute<T>(text_of(NAMED(name)), axis);
        });
    });
}

int ashlar_species_create_at(ashlar_handle species, int64_t count, int dimensions, const double positions[],
                             const char* attributes, const int64_t extents[2], const double values[]) {
    return guarded(__func__, [&] {
        Species& found = species_of(NAMED(species));
        ParticleTable table = found.make_table();
        found.hierarchy().runtime().ranks().together([&] {
            const std::vector<AnyAttribute> given = attributes_of(found, NAMED(attributes));
            const int needed = found.hierarchy().coarsest_geometry().dimensions();
            if (dimensions < needed || dimensions > 3)
                refuse("positions", "has {} coordinates to a particle, and the mesh has {} axes", dimensions, needed);
            if (required(NAMED(extents)) != std::ssize(given) || extents[1] != count)
                refuse("values", "is {} by {}, for {} attributes of {} particles", extents[0], extents[1], given.size(),
                       count);
            const std::span places = list_of(NAMED(positions), count * dimensions);
            const double* next = list_of(NAMED(values), count * extents[0]).data();
            for (std::int64_t row = 0; row < count; ++row) {
                const auto along = [&](int axis) { return axis < needed ? places[row * dimensions + axis] : 0.5; };
                table.add({along(0), along(1), along(2)});
                for (const AnyAttribute& attribute : given) set_value(table, row, attribute, *next++);
            }
        });
        found.create(table);
    });
}

int ashlar_species_tally(ashlar_handle species, ashlar_tally* tally) {
    return guarded(__func__, [&] {
        const Species& found = species_of(NAMED(species));
        const Tally& all = found.tally();
        required(NAMED(tally)) = {all.created, all.present, all.absorbed, all.removed, 0};
        for (const auto& level : found.population().levels) tally->local += level->store.count();
    });
}

int ashlar_species_digest(ashlar_handle species, int64_t* digest) {
    return guarded(__func__, [&] { required(NAMED(digest)) = int64_t(ashlar::digest(species_of(NAMED(species)))); });
}

int ashlar_species_redistribute(ashlar_handle species) {
    return guarded(__func__, [&] { species_of(NAMED(species)).redistribute(); });
}

int ashlar_species_to_host(ashlar_handle species, int64_t count, int64_t ids[], double positions[],
                           const char* attributes, int attribute_count, double values[]) {
    return guarded(__func__, [&] {
        const Species& found = species_of(NAMED(species));
        const std::vector<AnyAttribute> wanted = attributes_of(found, NAMED(attributes));
        if (attribute_count != std::ssize(wanted))
            refuse("attributes", "has {} names where {} are expected", wanted.size(), attribute_count);
        const ParticleTable table = found.to_host();
        if (count != table.size()) refuse("count", "is {}, but this rank has {} particles", count, table.size());
        const std::span id = list_of(NAMED(ids), count);
        const std::span place = list_of(NAMED(positions), 3 * count);
        double* next = list_of(NAMED(values), count * std::ssize(wanted)).data();
        for (std::int64_t row = 0; row < count; ++row) {
            id[row] = table.id(row);
            for (int axis = 0; axis < 3; ++axis) place[3 * row + axis] = table.position(row)[axis];
            for (const AnyAttribute& attribute : wanted)
                *next++ = detail::value_of(table.record(row), table.attributes(), attribute.number);
        }
    });
}
