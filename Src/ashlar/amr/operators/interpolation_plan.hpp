#pragma once

#include <optional>

#include "ashlar/mesh/exchange/copy_plan.hpp"
#include "ashlar/mesh/exchange/wall_plan.hpp"

namespace ashlar::detail::inline amr {

template <class T>
struct Refinement;

/// Fills some points of a fine field from the level below. The coarse values around each piece are gathered into a
/// patch on the fine box's rank, so a result depends on those values alone and never on the coarse boxes.
class InterpolationPlan {
public:
    /// Each target's item is a local box of `fine`. With `own`, it serves fields whose interpolator has that reach.
    /// Collective.
    InterpolationPlan(const Layout& coarse, const FieldBase& fine, Interpolation method,
                      const std::vector<WorkBox>& targets, const Interpolator* own = nullptr);

    /// For the ghosts of `fine` that no box of its level covers. Kept with its layout. Collective.
    static const InterpolationPlan& for_ghosts(const Layout& coarse, const FieldBase& fine, Interpolation method,
                                               const Interpolator* own);

    /// With the boundaries of `spec`. Collective.
    template <class T>
    void run(const Blend<T>& coarse, const FieldSpec& spec, double time, Field<T>& fine) const;

private:
    /// Those whose children are all wanted need no test for each child, so their loop can vectorise.
    struct Parents {
        WorkList whole;
        WorkList clipped;
    };
    static Parents parents_of(const Runtime& runtime, const std::vector<WorkBox>& targets, Index ratio);

    template <class T>
    void refine(bool whole, const Refinement<T>& on, const Views<const T>& slopes, const FieldSpec& spec,
                Centring centring) const;

    Index ratio_;
    Interpolation method_;
    bool is_own_;
    Index slope_axes_;
    DeviceArray<WorkBox> targets_;
    Storage patches_;
    CopyPlan gather_;
    WallPlan walls_;
    Parents parents_;
    std::optional<WorkList> sloped_points_;  // of the patches, for faces and edges
};

/// How many coarse points around a fine point's parent are read.
int reach_of(Interpolation method, const Interpolator* own);

/// Integers are labels rather than amounts, whatever their spec says.
template <class T>
Interpolation interpolation_of(const Field<T>& field) {
    return std::is_floating_point_v<T> ? field.spec().interpolation : Interpolation::constant;
}

}  // namespace ashlar::detail::inline amr
