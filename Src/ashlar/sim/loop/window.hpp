#pragma once

#include "ashlar/sim/scheme.hpp"

namespace ashlar::detail::inline sim {

/// Moves a simulation's domain at a steady velocity.
struct MovingWindow {
    Point velocity;
    double start = 0;  ///< the time at which it sets off

    /// Reads the keys `window.*`. Throws, naming the key, if the mesh cannot move so.
    static MovingWindow from_inputs(Inputs& inputs, const Hierarchy& hierarchy, Point velocity, double start);

    /// Shifts the hierarchy to where it is due at its time. Collective.
    void catch_up(Hierarchy& hierarchy, const Scheme& scheme) const;
};

/// How far the hierarchy has moved.
Point distance_shifted(const Hierarchy& hierarchy);

}  // namespace ashlar::detail::inline sim
