#pragma once

#include "ashlar/mesh/exchange/copy_plan.hpp"
#include "ashlar/mesh/exchange/wall_plan.hpp"
#include "ashlar/mesh/field.hpp"

namespace ashlar::detail::inline mesh {

/// How the ghosts of a field get their values, and which of them no box of the level covers.
struct GhostPlan {
    CopyPlan copies;
    WallPlan walls;
    std::vector<WorkBox> uncovered;
};

/// Built once per layout, centring and ghost width. Collective.
const GhostPlan& ghost_plan(const FieldBase& field);

/// The ghosts that no box covers, and those beyond walls. Collective.
const PackedWorkList& absent_ghosts(const FieldBase& field);

/// Copies each face, edge or node from its owner to the other boxes that store it. Collective.
const CopyPlan& shared_points_plan(const FieldBase& field);

}  // namespace ashlar::detail::inline mesh
