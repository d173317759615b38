#pragma once

#include <map>
#include <vector>

#include "ashlar/geometry/tiling.hpp"
#include "ashlar/mesh/layout.hpp"

namespace ashlar {

/// A box in coordinates. Inactive axes are ignored.
struct Zone {
    Point lo;
    Point hi;

    /// The cells of the domain that it reaches into.
    [[nodiscard]] Box cells(const Geometry& geometry) const;
};

/// The shape of a hierarchy. Each member is the inputs key `amr.<member>`, except `mesh.max_box`.
struct AmrSettings {
    static constexpr int deepest_level = 30;  ///< the largest `max_level`
    static constexpr int automatic = 0;       ///< as `tile`: near 8, and if possible a size that divides the levels

    int max_level = 0;               ///< the finest that may exist
    Index ratio = 2;                 ///< between levels, unless `ratios` says otherwise: 1, 2 or 4 per axis
    int tile = automatic;            ///< in cells of the refined level; a multiple of every ratio
    int buffer = 1;                  ///< cells added around each tag, on the tag's level
    int max_box = Layout::no_limit;  ///< the longest edge of a box, in cells
    /// Levels that ignore tags and cover these zones: whole tiles, and enough more for finer fixed levels to nest.
    std::map<int, std::vector<Zone>> fixed{};
    /// The ratio between a level and the one below, in place of `ratio`: the keys `amr.ratio.<level>`.
    std::map<int, Index> ratios{};

    /// That between `level` and the one below, with 1 on the axes that `geometry` lacks.
    [[nodiscard]] Index ratio_of(int level, const Geometry& geometry) const;
    /// @cond LIBRARY
    /// Axis by axis, the largest that any level has or could have.
    [[nodiscard]] Index largest_ratio(const Geometry& geometry) const;
    /// That of `level`, whether or not it exists, if `coarsest` is that of level 0.
    [[nodiscard]] Geometry geometry_of(int level, const Geometry& coarsest) const;
    /// @endcond
    /// Reads those keys. Throws, naming the key, if the result cannot refine `geometry`.
    static AmrSettings from_inputs(Inputs& inputs, const Geometry& geometry, const AmrSettings& defaults);
    /// Throws if these settings cannot refine `geometry`.
    void validate(const Geometry& geometry) const;
    /// `tile`, or if that is automatic, the one that suits `geometry`.
    [[nodiscard]] int tile_for(const Geometry& geometry) const;
};

}  // namespace ashlar
