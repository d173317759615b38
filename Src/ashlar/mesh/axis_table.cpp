#include "ashlar/mesh/axis_table.hpp"

#include "ashlar/base/support/fail.hpp"

namespace ashlar {

AxisTable::AxisTable(const Runtime& runtime, const Geometry& geometry, int axis, Centring centring, int ghosts,
                     const std::function<double(double)>& function) {
    if (axis < 0 || axis > 2 || ghosts < 0)
        detail::fail("an AxisTable needs an axis from 0 to 2 and no negative ghosts; it got {} and {}", axis, ghosts);
    const Box points = centring.points(geometry.domain()).grown(ghosts);
    const int start = geometry.domain().lo[axis];
    const int period = geometry.domain().extent()[axis];
    first_ = points.lo[axis];
    std::vector<double> values;
    for (int index = first_; index <= points.hi[axis]; ++index) {
        const int periods = geometry.periodic()[axis] * floor_divide(index - start, period);
        values.push_back(function(geometry.host_coordinate(axis, index - periods * period, centring)));
    }
    values_ = DeviceArray<double>(runtime, values);
}

}  // namespace ashlar
