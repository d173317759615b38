#pragma once

#include "ashlar/mesh/copy_plan.hpp"
#include "ashlar/mesh/wall_plan.hpp"

namespace ashlar::detail {

/// Fills some points of a fine field from the level below. The coarse values around each piece are gathered into a
/// patch on the fine box's rank, so a result depends on those values alone and never on the coarse boxes.
class InterpolationPlan {
public:
    /// Each target's item is a local box of `fine`. Collective.
    InterpolationPlan(const Layout& coarse, const FieldBase& fine, bool with_slopes,
                      const std::vector<WorkBox>& targets);

    /// With the boundaries of `spec`. Collective.
    template <class T>
    void run(const Blend<T>& coarse, const FieldSpec& spec, double time, Field<T>& fine) const;

private:
    Index ratio_;
    Index slope_axes_;
    DeviceArray<WorkBox> targets_;
    Storage patches_;
    CopyPlan gather_;
    WallPlan walls_;
    Sweep sweep_;
};

/// Whether a field's interpolation uses slopes.
template <class T>
bool has_slopes(const Field<T>& field) {
    return std::is_floating_point_v<T> && field.spec().interpolation == Interpolation::limited_linear;
}

}  // namespace ashlar::detail
