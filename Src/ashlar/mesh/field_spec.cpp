#include "ashlar/mesh/field_spec.hpp"

#include <algorithm>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/names.hpp"
#include "ashlar/base/support/numbering.hpp"

namespace ashlar {
namespace {

constexpr int most_components = 65535;  // a dimension of a GPU launch
constexpr int most_ghosts = 1024;

}  // namespace

std::string FieldSpec::component_name(int component) const {
    if (!component_names.empty()) return component_names[component];
    return components == 1 ? name : fmt::format("{}_{}", name, component);
}

// The names that output makes up count from 0 in any language, so they would mislead alone.
std::string FieldSpec::mention_of(int component) const {
    if (components == 1) return "";
    if (detail::numbered(0) == 0) return fmt::format(", component '{}',", component_name(component));
    return fmt::format(", component {} ('{}'),", detail::numbered(component), component_name(component));
}

void FieldSpec::validate() const {
    detail::validate_name(name);
    std::ranges::for_each(component_names, detail::validate_name);
    if (components < 1 || components > most_components)
        detail::fail("field '{}' has {} components; it may have 1 to {}", name, components, most_components);
    if (!component_names.empty() && std::ssize(component_names) != components)
        detail::fail("field '{}' has {} components but {} component names", name, components, component_names.size());
    if (ghosts.smallest() < 0 || ghosts.largest() > most_ghosts)
        detail::fail("field '{}' has {} ghost layers; it may have 0 to {}", name, to_string(ghosts), most_ghosts);
    if (!Box{0, 1}.contains(centring.nodal))
        detail::fail("field '{}' has the centring {}; each entry must be 0 or 1", name, to_string(centring.nodal));
    if (std::ssize(along) > components ||
        std::ranges::any_of(along, [](int axis) { return axis < scalar || axis > 2; }))
        detail::fail(
            "field '{}' needs in `along` at most one entry for each of its {} components: an axis from {} to {}, or {} "
            "for a scalar",
            name, components, detail::numbered(0), detail::numbered(2), detail::numbered(scalar));
    if (interpolation >= Interpolation::quadratic && centring != Centring::cell())
        detail::fail("field '{}' is not cell-centred, and so cannot have quadratic or quartic interpolation", name);
    if (boundaries.last_component() >= components)
        detail::fail("field '{}' has a boundary for component {} but only {} components, counted from {}", name,
                     detail::numbered(boundaries.last_component()), components, detail::numbered(0));
}

FieldSpec FieldSpec::of_components(int first, int count) const {
    if (first < 0 || count < 1 || count > components - first)
        detail::fail("field '{}' has the components {} to {}, and so not {} of them from {} on", name,
                     detail::numbered(0), detail::numbered(components - 1), count, detail::numbered(first));
    FieldSpec part{.name = name,
                   .components = count,
                   .centring = centring,
                   .ghosts = ghosts,
                   .boundaries = boundaries.of_components(first, count),
                   .interpolation = interpolation,
                   .evolves = evolves};
    for (int component = first; component < first + count; ++component)
        part.component_names.push_back(component_name(component));
    for (int component = first; component < std::min(first + count, int(along.size())); ++component)
        part.along.push_back(along[component]);
    return part;
}

}  // namespace ashlar
