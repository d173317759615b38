#pragma once

#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/measures.hpp"
#include "ashlar/multigrid/solve.hpp"
#include "support/profiles.hpp"

namespace ashlar::test {

using Levels = std::vector<Field<double>>;

/// The layouts of the levels of a unit square or cube. Level 1 is shaped like an L and reaches the low x side; level 2
/// lies within it.
struct Mesh {
    std::vector<Layout> layouts;

    Mesh(const DomainSpec& spec, int levels, Index ratio = 2) {
        AmrSettings settings{.max_level = levels - 1, .ratio = ratio, .tile = ratio.largest()};
        if (levels > 1)
            settings.fixed[1] = {{{0, 0.25, 0.25}, {0.75, 0.5, 0.75}}, {{0.25, 0.5, 0.25}, {0.5, 0.75, 0.5}}};
        if (levels > 2) settings.fixed[2] = {{{0.3125, 0.3125, 0.3125}, {0.5, 0.4375, 0.4375}}};
        Hierarchy hierarchy(runtime(), Geometry(spec), settings);
        hierarchy.build([](const Level&) {});
        for (const Level& level : hierarchy.levels()) layouts.push_back(level.layout.with_same_boxes());
    }

    /// For a ratio of 2.
    [[nodiscard]] Mesh reshuffled(int seed) const {
        Dice dice(seed);
        Mesh other = *this;
        for (Layout& layout : other.layouts)
            layout = test::reshuffled(dice, layout, layout.geometry().on_active_axes(2));
        return other;
    }

    [[nodiscard]] Levels field(const FieldSpec& spec, const ValueAt& value = {}) const {
        Levels levels;
        for (const Layout& layout : layouts) {
            levels.emplace_back(layout, spec);
            if (value) set_by_position(levels.back(), value);
        }
        return levels;
    }
};

inline std::uint64_t digest_of(const Levels& levels) {
    std::uint64_t sum = 0;
    for (int level = 0; const Field<double>& field : levels) sum += digest(field, level++);
    return sum;
}

inline double error_of(const Levels& levels, const ValueAt& expected) {
    double largest = 0;
    for (const Field<double>& field : levels) largest = std::max(largest, error_by_position(field, expected));
    return largest;
}

inline double distance_between(const Levels& some, const Levels& others) {
    double largest = 0;
    for (std::size_t level = 0; level < some.size(); ++level)
        for (int component = 0; component < some[level].components(); ++component) {
            const Gathered other(others[level], component);
            largest = std::max(largest, largest_error(some[level].subfield(component),
                                                      [&](const Stored& at) { return other(at.point); }));
        }
    return largest;
}

/// With every wavelength in it.
inline double rough(Point at, int component) {
    return noise({int(std::lround(512 * at.x)), int(std::lround(512 * at.y)), int(std::lround(512 * at.z))},
                 component) -
           0.5;
}

}  // namespace ashlar::test
