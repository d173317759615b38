#pragma once

#include "ashlar/mesh/copy_plan.hpp"
#include "ashlar/mesh/field.hpp"
#include "ashlar/mesh/wall_plan.hpp"

namespace ashlar::detail {

/// How the ghosts of a field get their values, and which of them no box of the level covers.
struct GhostPlan {
    CopyPlan copies;
    WallPlan walls;
    std::vector<WorkBox> uncovered;
};

/// Built once per layout, centring and ghost width. Collective.
const GhostPlan& ghost_plan(const FieldBase& field);

/// `fill_ghosts`, with the boundaries of another field of the same centring and components.
template <FieldValue T>
void fill_ghosts_as(const FieldSpec& spec, Field<T>& field, double time);

}  // namespace ashlar::detail
