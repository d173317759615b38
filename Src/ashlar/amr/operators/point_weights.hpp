#pragma once

#include "ashlar/mesh/field.hpp"

namespace ashlar::detail::inline amr {

/// How much the children of one coarse point count for, beside each other, on a mesh that is not uniform. A weight is a
/// product of one factor for each axis, and none is zero, even where the face or edge has no size.
struct PointWeights {
    enum class By : std::uint8_t {
        count,   ///< all alike
        fluid,   ///< by the share that a body leaves open
        size,    ///< by that, and by volume for cells, by area for faces, and by length for edges
        length,  ///< for edges, which in fewer than three dimensions may be stored as cells or faces are
    };

    Metric fine;
    By by;
    Index nodal;

    static PointWeights of(const FieldBase& field, By by = By::size) {
        const bool is_edge = field.centring().nodal_axes() > 1;
        return {field.layout().metric(), is_edge ? By::length : by, field.centring().nodal};
    }

    ASHLAR_INLINE double along(int axis, int index) const {
        if (nodal[axis] != 0) return 1;
        const MetricAxis own = fine.along(axis);
        if (by == By::length) return own(MetricAxis::width, index);
        const double share = nodal.z != 0                ? own(MetricAxis::share_of_z, index)
                             : nodal.y != 0 && axis == 0 ? own(MetricAxis::share_of_y, index)
                                                         : 1;
        return own(MetricAxis::volume, index) * share;
    }
};

/// `average_down` with those weights. Collective.
template <std::floating_point T>
void average_down_by(PointWeights::By by, const Field<T>& fine, Field<T>& coarse);

}  // namespace ashlar::detail::inline amr
