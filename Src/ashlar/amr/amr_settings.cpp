#include "ashlar/amr/amr_settings.hpp"

#include <algorithm>
#include <optional>

#include "ashlar/base/inputs.hpp"
#include "ashlar/base/support/fail.hpp"

namespace ashlar {
namespace {

constexpr int largest_tile = 1024;
constexpr int widest_buffer = 1024;

struct Flaw {
    std::string key;
    std::string problem;
};

std::string fixed_key(int level) { return fmt::format("amr.fixed.{}", level); }

std::string ratio_key(int level) { return fmt::format("amr.ratio.{}", level); }

std::optional<Flaw> find_flaw(const std::string& key, Index ratio, const Geometry& geometry) {
    for (int axis = 0; axis < geometry.dimensions(); ++axis)
        if (const int given = ratio[axis]; given != 1 && given != 2 && given != 4)
            return Flaw{key, fmt::format("{} is not a ratio; use 1, 2 or 4", given)};
    return std::nullopt;
}

std::optional<Flaw> find_flaw(const AmrSettings& settings, int level, const Zone& zone, const Geometry& geometry) {
    if (level < 1 || level > settings.max_level)
        return Flaw{fixed_key(level),
                    fmt::format("amr.max_level is {}, so this level cannot exist; raise amr.max_level "
                                "or remove this key",
                                settings.max_level)};
    for (int axis = 0; axis < geometry.dimensions(); ++axis) {
        if (!(zone.lo[axis] < zone.hi[axis]))
            return Flaw{fixed_key(level),
                        fmt::format("a region runs from {} to {} along {}; give its whole low corner, "
                                    "then its high corner",
                                    zone.lo[axis], zone.hi[axis], "xyz"[axis])};
        if (zone.hi[axis] <= geometry.lo()[axis] || zone.lo[axis] >= geometry.hi()[axis])
            return Flaw{
                fixed_key(level),
                fmt::format("a region from {} to {} along {} misses the domain, {} to {}; give coordinates, not "
                            "cell indices",
                            zone.lo[axis], zone.hi[axis], "xyz"[axis], geometry.lo()[axis], geometry.hi()[axis])};
    }
    return std::nullopt;
}

std::optional<Flaw> find_flaw(const AmrSettings& settings, const Geometry& geometry) {
    if (auto flaw = find_flaw("amr.ratio", settings.ratio, geometry)) return flaw;
    for (const auto& [level, own] : settings.ratios) {
        if (level < 1 || level > AmrSettings::deepest_level)
            return Flaw{ratio_key(level), "a ratio belongs to the finer of two levels, so the first is amr.ratio.1"};
        if (auto flaw = find_flaw(ratio_key(level), own, geometry)) return flaw;
    }
    const Index ratio = settings.largest_ratio(geometry);
    if (settings.tile < 0 || settings.tile > largest_tile || settings.tile % ratio.largest() != 0)
        return Flaw{"amr.tile", fmt::format("use a multiple of the ratio, {}, up to {}, or 0 to have one chosen",
                                            ratio.largest(), largest_tile)};
    if (settings.buffer < 0 || settings.buffer > widest_buffer)
        return Flaw{"amr.buffer", fmt::format("use 0 to {} cells", widest_buffer)};
    if (settings.max_box != Layout::no_limit && settings.max_box < (settings.max_level > 0 ? ratio.largest() : 1))
        return Flaw{"mesh.max_box",
                    fmt::format("a box must hold a whole coarser cell; use at least {}", ratio.largest())};
    if (settings.max_level < 0 || settings.max_level > AmrSettings::deepest_level)
        return Flaw{"amr.max_level", fmt::format("use 0 to {}", AmrSettings::deepest_level)};
    try {
        static_cast<void>(settings.geometry_of(settings.max_level, geometry));
    } catch (const Error& error) {
        return Flaw{"amr.max_level", error.what()};
    }
    for (const auto& [level, zones] : settings.fixed)
        for (const Zone& zone : zones)
            if (auto flaw = find_flaw(settings, level, zone, geometry)) return flaw;
    return std::nullopt;
}

// Nothing if the key has no value.
std::optional<Index> read_ratio(Inputs& inputs, const std::string& key, const char* meaning, int dimensions,
                                std::optional<Index> fallback) {
    std::vector<int> list;
    for (int axis = 0; fallback && axis < (*fallback == fallback->x ? 1 : dimensions); ++axis)
        list.push_back((*fallback)[axis]);
    list = inputs.get_list<int>(key, list, meaning, {1, 3});
    if (list.empty()) return std::nullopt;
    if (list.size() == 1) return list.front();
    if (std::ssize(list) != dimensions)
        inputs.refuse(
            key, fmt::format("{} values for a mesh of {} axes; give one, or one per axis", list.size(), dimensions));
    list.resize(3, 1);
    return Index(list[0], list[1], list[2]);
}

std::vector<Zone> read_zones(Inputs& inputs, int level, int dimensions, const std::vector<Zone>& fallback) {
    std::vector<double> list;
    for (const Zone& zone : fallback)
        for (const Point corner : {zone.lo, zone.hi})
            for (int axis = 0; axis < dimensions; ++axis) list.push_back(corner[axis]);
    list = inputs.get_list<double>(fixed_key(level), list,
                                   "regions of this level, in place of tagging: low then high corner, repeated");
    const int per_zone = 2 * dimensions;
    if (list.size() % per_zone != 0)
        inputs.refuse(fixed_key(level),
                      fmt::format("{} values are not whole regions; give {} for each: its low corner, "
                                  "then its high corner",
                                  list.size(), per_zone));

    const auto corner = [&](std::size_t first) {
        return Point{list[first], dimensions > 1 ? list[first + 1] : 0, dimensions > 2 ? list[first + 2] : 0};
    };
    std::vector<Zone> zones;
    for (std::size_t first = 0; first < list.size(); first += per_zone)
        zones.push_back({corner(first), corner(first + dimensions)});
    return zones;
}

}  // namespace

Box Zone::cells(const Geometry& geometry) const {
    // A corner typed as 0.3 is meant to lie on the cell boundary that it misses by a rounding error.
    constexpr double slack = 1e-6;
    Box box = geometry.domain();
    for (int axis = 0; axis < geometry.dimensions(); ++axis) {
        const auto in_cells = [&](double x) { return geometry.cells_up_to(axis, x); };
        const double edge = box.extent()[axis] - 1;
        const double first = std::clamp(std::floor(in_cells(lo[axis]) + slack), 0.0, edge);
        const double last = std::clamp(std::floor(in_cells(hi[axis]) - slack), first, edge);
        box = box.with(axis, box.lo[axis] + int(first), box.lo[axis] + int(last));
    }
    return box;
}

AmrSettings AmrSettings::from_inputs(Inputs& inputs, const Geometry& geometry, const AmrSettings& defaults) {
    AmrSettings settings = defaults;
    settings.max_box =
        inputs.get("mesh.max_box", defaults.max_box, "largest box edge; results do not depend on it", at_least(1));
    settings.max_level = inputs.get("amr.max_level", defaults.max_level, "finest level", between(0, deepest_level));
    settings.ratio = *read_ratio(inputs, "amr.ratio", "refinement ratio, 1, 2 or 4: one number, or one per axis",
                                 geometry.dimensions(), defaults.ratio);
    if (inputs.is_set("amr.ratio")) settings.ratios.clear();  // what the user asks for overrides the program's defaults
    for (int level = 0; level <= deepest_level; ++level) {
        const auto fallback = settings.ratios.extract(level);
        const bool is_set = inputs.is_set(ratio_key(level));
        if (level != 1 && !is_set && !fallback) continue;
        // Without its default, the key can be set to `none`.
        const auto own =
            read_ratio(inputs, ratio_key(level), "the same between this level and the one below, in place of amr.ratio",
                       geometry.dimensions(), fallback && !is_set ? std::optional(fallback.mapped()) : std::nullopt);
        if (own) settings.ratios[level] = *own;
    }
    settings.tile =
        inputs.get("amr.tile", defaults.tile,
                   "tile edge in cells of the refined level; a multiple of the ratio; 0: one that divides the levels");
    settings.buffer = inputs.get("amr.buffer", defaults.buffer, "cells added around tags");
    for (int level = 1; level <= deepest_level; ++level)
        if (level <= std::max(1, settings.max_level) || inputs.is_set(fixed_key(level)))
            settings.fixed[level] = read_zones(inputs, level, geometry.dimensions(), settings.fixed[level]);
    std::erase_if(settings.fixed, [](const auto& level) { return level.second.empty(); });
    if (const auto flaw = find_flaw(settings, geometry)) inputs.refuse(flaw->key, flaw->problem);
    return settings;
}

// Tiles are counted from the low corner, so a clipped last one would refine the two sides of a symmetric problem
// differently. The choice does not depend on max_level, which a restart may raise.
int AmrSettings::tile_for(const Geometry& geometry) const {
    if (tile != automatic) return tile;
    const auto divides = [&](int edge, int axis) {
        std::int64_t cells = std::int64_t{geometry.domain().extent()[axis]} * ratio_of(1, geometry)[axis];
        // Levels of a single tile are symmetric.
        for (int level = 2; cells < edge && level <= deepest_level; ++level) cells *= ratio_of(level, geometry)[axis];
        return cells < edge || cells % edge == 0;
    };
    for (const int edge : {Tiling::default_edge, 10, 6, 12, 14, 4})
        if (edge % largest_ratio(geometry).largest() == 0 && divides(edge, 0) && divides(edge, 1) && divides(edge, 2))
            return edge;
    return Tiling::default_edge;
}

Index AmrSettings::ratio_of(int level, const Geometry& geometry) const {
    const auto own = ratios.find(level);
    return geometry.on_active_axes(own != ratios.end() ? own->second : ratio);
}

Index AmrSettings::largest_ratio(const Geometry& geometry) const {
    Index largest = ratio;
    for (const auto& [level, own] : ratios) largest = greater(largest, own);
    return geometry.on_active_axes(largest);
}

Geometry AmrSettings::geometry_of(int level, const Geometry& coarsest) const {
    Geometry geometry = coarsest;
    for (int finer = 1; finer <= level; ++finer) geometry = geometry.refined(ratio_of(finer, coarsest));
    return geometry;
}

void AmrSettings::validate(const Geometry& geometry) const {
    if (const auto flaw = find_flaw(*this, geometry)) detail::fail("{}: {}", flaw->key, flaw->problem);
}

}  // namespace ashlar
