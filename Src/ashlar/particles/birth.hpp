#pragma once

#include "ashlar/amr/amr_field.hpp"

namespace ashlar {

/// Where a new particle comes from.
struct Birth {
    int level;
    Index cell;
    int number;    ///< among the new ones of its cell, from 0
    Point corner;  ///< the cell's low one
    Point spacing;

    /// The position that is these shares, from 0 to 1, of the way through the cell.
    ASHLAR_INLINE Point at(Point share) const {
        return {corner.x + share.x * spacing.x, corner.y + share.y * spacing.y, corner.z + share.z * spacing.z};
    }
};

/// How many particles each cell is to get: one number, or a field of them, which it does not own. Cells under a finer
/// level get none.
struct PerCell {
    /// @cond LIBRARY
    int everywhere = 0;
    const AmrField<int>* levels = nullptr;
    const Field<int>* one_level = nullptr;
    /// @endcond

    PerCell(int count) : everywhere(count) {}
    PerCell(const AmrField<int>& counts) : levels(&counts) {}
    /// For the level with the domain of `counts`. The others get none.
    PerCell(const Field<int>& counts) : one_level(&counts) {}
};

}  // namespace ashlar
