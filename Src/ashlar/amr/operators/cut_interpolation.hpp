#pragma once

#include "ashlar/amr/operators/refinement.hpp"
#include "ashlar/mesh/kernel/cut_stencil.hpp"
#include "ashlar/mesh/kernel/point_list.hpp"

namespace ashlar::detail::inline amr {

/// Interpolates once more wherever a parent's stencil meets a body. The values there are at the centroids of the
/// fluid, and those in the body mean nothing. The result is linear, and keeps the total in each parent's fluid.
class CutInterpolation {
public:
    /// Places are in fine cells.
    struct Parent {
        ListedPoint listed;  ///< the item is a target
        int sides;           ///< a bit for each that leads to a neighbour
        Point centroid;      ///< from its first child
        Point offsets[6];    ///< to those of the neighbours
        GradientFit fit;
    };

    /// As `InterpolationPlan`. Throws if the targets lie further from the boxes than their CutCells reach.
    CutInterpolation(const FieldBase& fine, Index ratio, const std::vector<WorkBox>& targets);

    /// A limited one makes no new extremes.
    template <std::floating_point T>
    void run(const Refinement<T>& on, bool is_limited) const;

private:
    Runtime runtime_;
    CutCells cuts_;

    Index ratio_;
    DeviceArray<Parent> parents_;
};

}  // namespace ashlar::detail::inline amr
