#include <algorithm>

#include "ashlar/io/plot/plot_particles.hpp"
#include "ashlar/particles/counting.hpp"
#include "ashlar/particles/histogram.hpp"
#include "ashlar/particles/storage/population.hpp"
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

/// The caller's arrays for some particles. They are checked as it is made, before any particle is taken.
class Rows {
public:
    Rows(const Species& species, std::int64_t held, std::int64_t count, std::int64_t* ids, double* positions,
         const char* attributes, int attribute_count, double* values)
        : wanted_(attributes_of(species, NAMED(attributes))),
          ids_(list_of(NAMED(ids), count)),
          positions_(list_of(NAMED(positions), 3 * count)),
          values_(list_of(NAMED(values), count * std::ssize(wanted_))) {
        if (attribute_count != std::ssize(wanted_))
            refuse("attributes", "has {} names where {} are expected", wanted_.size(), attribute_count);
        if (count != held) refuse("count", "is {}, but this rank has {} such particles", count, held);
    }

    void set(const ParticleTable& table) const {
        double* next = values_.data();
        for (std::int64_t row = 0; row < table.size(); ++row) {
            ids_[row] = table.id(row);
            for (int axis = 0; axis < 3; ++axis) positions_[3 * row + axis] = table.position(row)[axis];
            for (const AnyAttribute& attribute : wanted_)
                *next++ = detail::value_of(table.record(row), table.attributes(), attribute.number);
        }
    }

private:
    std::vector<AnyAttribute> wanted_;
    std::span<std::int64_t> ids_;
    std::span<double> positions_;
    std::span<double> values_;
};

ashlar_tally tally_of(const Species& species) {
    const detail::Population& all = species.population();
    ashlar_tally tally{all.tally.created, all.tally.present, all.tally.absorbed, all.tally.removed, 0, 0, all.next_id};
    for (const auto& level : all.levels) tally.local += level->store.count();
    tally.local_absorbed = std::ssize(all.absorbed_words) / all.record_width();
    return tally;
}

}  // namespace

int ashlar_species_create(ashlar_handle hierarchy, const ashlar_species_spec* spec, ashlar_handle* species) {
    return guarded(__func__, [&] {
        ashlar_handle& result = required(NAMED(species));
        result = make<Species>(hierarchy_of(NAMED(hierarchy)), spec_of(required(NAMED(spec))));
    });
}

int ashlar_species_add_attribute(ashlar_handle species, const char* name, int type, const int* along) {
    return guarded(__func__, [&] {
        const Along axis = along == nullptr ? Along{} : Along{index_within({*along, "along"}, 3, "axis", "space")};
        with_field_type(NAMED(type), [&]<class T>(T /*zero*/) {
            object_of<Species>(NAMED(species)).add_attribute<T>(text_of(NAMED(name)), axis);
        });
    });
}

int ashlar_species_create_at(ashlar_handle species, int64_t count, int dimensions, const double positions[],
                             const char* attributes, int attribute_count, const double values[]) {
    return guarded(__func__, [&] {
        auto& found = object_of<Species>(NAMED(species));
        ParticleTable table = found.make_table();
        found.hierarchy().runtime().ranks().together([&] {
            const std::vector<AnyAttribute> given = attributes_of(found, NAMED(attributes));
            const int needed = found.hierarchy().coarsest_geometry().dimensions();
            if (dimensions < needed || dimensions > 3)
                refuse("positions", "has {} coordinates to a particle, and the mesh has {} axes", dimensions, needed);
            if (attribute_count != std::ssize(given))
                refuse("values", "has {} to a particle, for {} attributes", attribute_count, given.size());
            const std::span places = list_of(NAMED(positions), count * dimensions);
            const double* next = list_of(NAMED(values), count * attribute_count).data();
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
    return guarded(__func__, [&] { required(NAMED(tally)) = tally_of(object_of<Species>(NAMED(species))); });
}

int ashlar_species_digest(ashlar_handle species, int64_t* digest) {
    return guarded(__func__,
                   [&] { required(NAMED(digest)) = int64_t(ashlar::digest(object_of<Species>(NAMED(species)))); });
}

int ashlar_species_redistribute(ashlar_handle species) {
    return guarded(__func__, [&] { object_of<Species>(NAMED(species)).redistribute(); });
}

int ashlar_species_to_host(ashlar_handle species, int64_t count, int64_t ids[], double positions[],
                           const char* attributes, int attribute_count, double values[]) {
    return guarded(__func__, [&] {
        const auto& found = object_of<Species>(NAMED(species));
        const Rows rows(found, tally_of(found).local, count, ids, positions, attributes, attribute_count, values);
        rows.set(found.to_host());
    });
}

int ashlar_species_take_absorbed(ashlar_handle species, int64_t count, int64_t ids[], double positions[],
                                 const char* attributes, int attribute_count, double values[]) {
    return guarded(__func__, [&] {
        auto& found = object_of<Species>(NAMED(species));
        const Rows rows(found, tally_of(found).local_absorbed, count, ids, positions, attributes, attribute_count,
                        values);
        rows.set(found.take_absorbed());
    });
}

int ashlar_species_count_in_cells(ashlar_handle species, int level, ashlar_handle* field) {
    return guarded(__func__, [&] {
        required(NAMED(field)) = make<Field<double>>(count_in_cells(object_of<Species>(NAMED(species)), level));
    });
}

int ashlar_species_histogram(ashlar_handle species, const char* columns, int axes, const double lo[], const double hi[],
                             const int counts[], const char* weight, double values[]) {
    return guarded(__func__, [&] {
        const std::vector<std::string> names = words_of(&required(NAMED(columns)));
        if (std::ssize(names) != axes) refuse("columns", "has {} names for {} axes", names.size(), axes);
        std::vector<HistogramAxis> given;
        for (int n = 0; const std::string& name : names) {
            given.push_back(
                {name, {list_of(NAMED(lo), axes)[n], list_of(NAMED(hi), axes)[n], list_of(NAMED(counts), axes)[n]}});
            ++n;
        }
        std::ranges::copy(histogram(object_of<Species>(NAMED(species)), given, text_of(NAMED(weight))),
                          &required(NAMED(values)));
    });
}
