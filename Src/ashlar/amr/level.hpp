#pragma once

#include "ashlar/mesh/layout.hpp"

namespace ashlar {

/// One level as it is now. It converts to its number, so `phi[level]` works with either. A reference to one stays good
/// until a regrid removes that level.
struct Level {
    int number;
    Layout layout;
    Geometry geometry;
    double time;         ///< of the current values; during a step, the time being stepped to
    double old_time;     ///< of the old values, with which the latest step began
    std::int64_t steps;  ///< begun so far; a new level continues the count of the one below
    /// @cond LIBRARY
    std::int64_t latest_stamp = 0;
    /// @endcond

    /// Names the level's latest step, for `Random`. Unlike `steps`, it never repeats, on this level or another, within
    /// 2^34 steps of level 0. It is the same on any boxes, ranks and backend, and after a restart.
    [[nodiscard]] std::int64_t stamp() const { return latest_stamp; }
    /// The length of the latest step.
    [[nodiscard]] double dt() const { return time - old_time; }
    operator int() const { return number; }
};

/// A level as a file has it: where its cells are, but not who owns them.
struct StoredLevel {
    Geometry geometry;
    std::vector<Box> boxes{};
    double time = 0;
    double old_time = 0;
    std::int64_t steps = 0;
};

}  // namespace ashlar
