#include "ashlar/sim/loop/window.hpp"

#include <algorithm>

#include "ashlar/base/inputs.hpp"

namespace ashlar::detail::inline sim {

MovingWindow MovingWindow::from_inputs(Inputs& inputs, const Hierarchy& hierarchy, Point velocity, double start) {
    std::vector<double> parts{velocity.x, velocity.y, velocity.z};
    parts.resize(hierarchy.coarsest_geometry().dimensions());
    parts =
        inputs.get_list<double>("window.velocity", parts, "at which the domain moves; axes left out have 0", {1, 3});
    parts.resize(3);
    const MovingWindow window{{parts[0], parts[1], parts[2]},
                              inputs.get("window.start", start, "the time at which it sets off")};
    try {
        if (!inputs.wants_help())
            static_cast<void>(hierarchy.shifted_geometry({parts[0] != 0, parts[1] != 0, parts[2] != 0}));
    } catch (const Error& error) {
        inputs.refuse("window.velocity", error.what());
    }
    return window;
}

void MovingWindow::catch_up(Hierarchy& hierarchy, const Scheme& scheme) const {
    for (int axis = 0; axis < 3; ++axis) {
        if (velocity[axis] == 0) continue;
        const Geometry unshifted = hierarchy.shifted_geometry(0);
        const double length = unshifted.domain().extent()[axis];
        // A step of just one cell must not fall short of it by a rounding error.
        const auto passed_by = [&](double time) {
            return std::trunc(velocity[axis] * std::max(time - start, 0.0) / unshifted.spacing()[axis] * (1 + 1e-12));
        };
        // Only what is due in this step, so that a restart with another velocity goes on from where the window is.
        const double due =
            hierarchy.cells_shifted()[axis] + passed_by(hierarchy[0].time) - passed_by(hierarchy[0].old_time);
        while (const int cells = int(std::clamp(due - hierarchy.cells_shifted()[axis], -length, length))) {
            const Box entered = hierarchy.shift(axis, cells, scheme.enter_cells);
            if (scheme.after_regrid) scheme.after_regrid(0);
            if (scheme.after_shift) scheme.after_shift(entered);
        }
    }
}

Point distance_shifted(const Hierarchy& hierarchy) {
    return hierarchy.coarsest_geometry().lo() - hierarchy.shifted_geometry(0).lo();
}

}  // namespace ashlar::detail::inline sim
