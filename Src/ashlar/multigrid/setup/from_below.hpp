#pragma once

#include "ashlar/device/launch/work_list.hpp"
#include "ashlar/mesh/field.hpp"

namespace ashlar::detail::inline multigrid {

enum class Targets : std::uint8_t {
    coarse_fine,  ///< what the level's equations take from below: for cells the ghosts that it lacks, else its hanging
                  ///< nodes
    whole,        ///< every point and a layer of ghosts
};

const PackedWorkList& points_from_below(Targets targets, const FieldBase& fine);

/// Interpolates from the next coarser level: by `method` for cells, and linearly for nodes. Collective.
template <class T>
void take_from_below(Targets targets, const Field<T>& coarse, Field<T>& fine,
                     Interpolation method = Interpolation::quadratic);

}  // namespace ashlar::detail::inline multigrid
