// Starting a run from a file that is not its own checkpoint.

#include <algorithm>
#include <cmath>
#include <limits>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/io/files/blocks.hpp"
#include "ashlar/io/plot/plot_particles.hpp"
#include "ashlar/io/plot/snapshot_reading.hpp"
#include "ashlar/io/stored_state.hpp"
#include "ashlar/particles/species.hpp"

namespace ashlar {
namespace {

using detail::fail;

void require_same_extent(const Geometry& stored, const Geometry& wanted) {
    if (stored.dimensions() != wanted.dimensions())
        fail("it has {} dimensions, and the mesh has {}", stored.dimensions(), wanted.dimensions());
    if (const std::optional<int> axis = detail::axis_of_unequal_extent(stored, wanted))
        fail("along {} it runs from {} to {}, and the mesh from {} to {}", name_of_axis(wanted.coordinates(), *axis),
             stored.lo()[*axis], stored.hi()[*axis], wanted.lo()[*axis], wanted.hi()[*axis]);
    if (const auto difference = detail::unequal_shape(stored, wanted)) fail("its mesh is another: {}", *difference);
}

template <FieldValue T>
T convert(double value) {
    const bool fits = value >= std::numeric_limits<T>::lowest() && value <= std::numeric_limits<T>::max();
    if (std::is_integral_v<T> ? !fits || value != std::trunc(value) : !fits && std::isfinite(value))
        fail("the value {} does not fit {}", value, std::is_integral_v<T> ? "an int" : "a float");
    return T(value);
}

/// The values of one component for a block of another mesh.
std::vector<double> values_for(const StoredState& state, int component, const Geometry& mesh, const Box& block) {
    const StoredComponent& stored = state.contents().components[component];
    const Box points = stored.centring.points(block);
    std::vector<std::optional<double>> found(points.size());
    const auto is_whole = [&] {
        return std::ranges::all_of(found, [](const auto& value) { return value.has_value(); });
    };

    for (int level = int(state.contents().levels.size()) - 1; level >= 0 && !is_whole(); --level) {
        const Geometry& source = state.contents().levels[level].geometry;
        // The two may number their cells from different first indices.
        const Index ratio = floor_divide(mesh.domain().extent(), source.domain().extent());
        if (source.domain().extent() * ratio != mesh.domain().extent()) continue;
        if (ratio != 1 && stored.centring != Centring::cell()) continue;
        const auto under = [&](Index point) {
            return floor_divide(point - mesh.domain().lo, ratio) + source.domain().lo;
        };
        const StoredValues values = state.read(level, component, {under(block.lo), under(block.hi)});
        for_each_point(points, [&](Index point) {
            if (std::optional<double>& value = found[points.ordinal(point)]; !value) value = values(under(point));
        });
    }

    std::vector<double> values;
    values.reserve(found.size());
    for (const std::optional<double>& value : found) {
        if (!value)
            fail("no level has '{}' for point {} of a mesh of {} cells; level 0 has {}", stored.name,
                 to_string(points.point(std::ssize(values))), to_string(mesh.domain().extent()),
                 to_string(state.contents().levels.front().geometry.domain().extent()));
        values.push_back(*value);
    }
    return values;
}

std::vector<int> sources_of(const StoredState& state, const FieldSpec& spec, const std::vector<std::string>& names) {
    if (!names.empty() && std::ssize(names) != spec.components)
        fail("{} names were given for {} components", names.size(), spec.components);
    std::vector<int> sources;
    for (int number = 0; number < spec.components; ++number) {
        sources.push_back(state.component(names.empty() ? spec.component_name(number) : names[number]));
        if (const StoredComponent& stored = state.contents().components[sources.back()];
            stored.centring != spec.centring)
            fail("'{}' is stored with another centring", stored.name);
    }
    return sources;
}

ParticleTable with_attributes(const ParticleTable& stored, const std::vector<AttributeSpec>& wanted) {
    std::vector<int> sources;
    for (const AttributeSpec& attribute : wanted) {
        const auto found = std::ranges::find(stored.attributes(), attribute.name, &AttributeSpec::name);
        if (found == stored.attributes().end()) fail("no attribute '{}' is stored", attribute.name);
        sources.push_back(int(found - stored.attributes().begin()));
    }
    ParticleTable table(wanted);
    for (std::int64_t row = 0; row < stored.size(); ++row) {
        table.add(stored.position(row));
        for (int number = 0; number < std::ssize(wanted); ++number)
            detail::with_type(wanted[number].type, [&]<class T>(T /*zero*/) {
                table.set(row, Attribute<T>{number, wanted[number].tag},
                          convert<T>(detail::value_of(stored.record(row), stored.attributes(), sources[number])));
            });
    }
    return table;
}

}  // namespace

template <FieldValue T>
void StoredState::fill(Field<T>& field, const std::vector<std::string>& names) const try {
    require_same_extent(contents().levels.front().geometry, field.geometry());
    const std::vector<int> sources = sources_of(*this, field.spec(), names);
    field.runtime().ranks().together([&] {
        for (int box = 0; box < field.layout().local_count(); ++box) {
            HostBox<T> copy = field.to_host(box);
            for (const Box& block : detail::blocks_of({&field.layout().local_box(box), 1}, field.geometry()))
                for (int component = 0; component < field.components(); ++component) {
                    const std::vector<double> values = values_for(*this, sources[component], field.geometry(), block);
                    const Box points = field.centring().points(block);
                    for_each_point(points, [&](Index point) {
                        copy(point, component) = convert<T>(values[points.ordinal(point)]);
                    });
                }
            field.from_host(copy);
        }
    });
    field.mark_written();
} catch (const Error& error) {
    fail("field '{}' cannot be filled from '{}': {}", field.name(), path_, error.what());
}

void StoredState::fill(Species& species, const std::string& name) const try {
    require_same_extent(contents().levels.front().geometry, species.hierarchy().coarsest_geometry());
    const int number = species_number(name.empty() ? species.spec().name : name);
    const Communicator& ranks = species.hierarchy().runtime().ranks();
    ParticleTable table = species.make_table();
    ranks.together(
        [&] { table = with_attributes(share_of_particles(number, ranks.rank(), ranks.size()), species.attributes()); });
    species.create(table);
} catch (const Error& error) {
    fail("species '{}' cannot be filled from '{}': {}", species.spec().name, path_, error.what());
}

#define ASHLAR_INSTANTIATE(T) template void StoredState::fill(Field<T>&, const std::vector<std::string>&) const;
ASHLAR_FOR_EACH_FIELD_VALUE(ASHLAR_INSTANTIATE)
#undef ASHLAR_INSTANTIATE

}  // namespace ashlar
