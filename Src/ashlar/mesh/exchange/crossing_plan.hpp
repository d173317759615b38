#pragma once

#include "ashlar/geometry/axes/crossing.hpp"
#include "ashlar/mesh/exchange/joint_copies.hpp"
#include "ashlar/mesh/exchange/wall_plan.hpp"
#include "ashlar/mesh/field.hpp"

namespace ashlar::detail::inline mesh {

/// Fills the ghosts beyond the axis, the origin and the poles, where those are cells on the far side.
///
/// The far cells come into boxes of their own, just as ghosts would: from the level, from the one below, and from the
/// walls. One kernel then turns them round. So no other plan knows of the crossing.
class CrossingPlan {
public:
    /// Null unless the mesh `has_crossings` and the field ghosts. Kept with the layout. Collective.
    static const CrossingPlan* of(const FieldBase& field);

    /// The far points that the level lacks, by the slots of their boxes.
    [[nodiscard]] const std::vector<WorkBox>& uncovered() const { return sources_.uncovered; }

    /// After the other ghosts have been filled. Without `below`, uncovered ones stay as they are. Collective.
    template <FieldValue T>
    void run(const Field<T>& field, const FieldSpec& spec, double time, const GhostsFromBelow* below) const;

    struct Piece {
        Crossing crossing;
        int box;
    };

    CrossingPlan(const FieldBase& field, const std::vector<Piece>& pieces);

private:
    DeviceArray<Piece> pieces_;
    PackedWorkList ghosts_;
    Storage far_;
    Sources sources_;
    CopyPlan copies_;
    WallPlan walls_;
};

}  // namespace ashlar::detail::inline mesh
