#pragma once

#include <cmath>

#include "ashlar/amr/amr_field.hpp"

namespace ashlar {

/// Where a new particle comes from.
struct Birth {
    int level;
    Index cell;
    int number;     ///< among the new ones of its cell, from 0
    Point corner;   ///< the cell's low one
    Point spacing;  ///< the cell's extent in each coordinate
    double volume;  ///< the cell's
    /// @cond LIBRARY
    Coordinates coordinates;
    int dimensions;
    /// @endcond

    /// The position that is these shares, from 0 to 1, of the way through the cell's volume along each axis. So even
    /// shares give an even density on any mesh.
    ASHLAR_INLINE Point at(Point share) const {
        Point place{corner.x + share.x * spacing.x, corner.y + share.y * spacing.y, corner.z + share.z * spacing.z};
        const Point far = corner + spacing;
        const auto between = [](double low, double high, double part) { return low + part * (high - low); };
        if (coordinates == Coordinates::cylindrical)
            place.x = std::sqrt(between(square(corner.x), square(far.x), share.x));
        if (coordinates != Coordinates::spherical) return place;
        place.x = std::cbrt(between(corner.x * square(corner.x), far.x * square(far.x), share.x));
        if (dimensions > 1) place.y = std::acos(between(std::cos(corner.y), std::cos(far.y), share.y));
        return place;
    }
};

/// Particles that come through a wall of the domain. Each starts at a random place on it.
struct Injection {
    Side side;
    /// The mean number for a unit of area. A cell's share is rounded up or down at random, afresh in each step.
    double per_area = 0;
    std::optional<int> level{};  ///< the only one to get any, as within a subcycled step
    std::uint64_t seed = 0;      ///< species with the same seed and flux get the same numbers at the same places
};

/// How many particles each cell is to get: one number, or a field of them, which it does not own. Cells under a finer
/// level get none.
struct PerCell {
    /// @cond LIBRARY
    enum class Kind : std::uint8_t { everywhere, within_cells, through_wall, by_levels, by_one_level };

    Kind kind;
    int number = 0;
    const AmrField<int>* levels = nullptr;
    const Field<int>* one_level = nullptr;
    Box within{};
    Injection flux{};
    /// @endcond

    PerCell(int count) : kind(Kind::everywhere), number(count) {}
    /// Only in these cells of level 0, and in the finer ones over them.
    PerCell(int count, const Box& cells) : kind(Kind::within_cells), number(count), within(cells) {}
    /// For the cells on that wall.
    PerCell(const Injection& through_wall) : kind(Kind::through_wall), flux(through_wall) {}
    PerCell(const AmrField<int>& counts) : kind(Kind::by_levels), levels(&counts) {}
    /// For the level with the domain of `counts`. The others get none.
    PerCell(const Field<int>& counts) : kind(Kind::by_one_level), one_level(&counts) {}
};

}  // namespace ashlar
