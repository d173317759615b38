#pragma once

// A hierarchy keeps each level's times with its layout, so that every field on it knows them, temporaries included.

#include <cstdint>
#include <optional>

namespace ashlar::detail::inline mesh {

struct LevelClock {
    double old_time = 0;
    double time = 0;
    std::optional<double> stage_time{};  ///< while a Runge-Kutta stage is under way
};

/// Which of its level's times a field stands for.
enum class TimeLevel : std::uint8_t {
    present,     ///< that of the Runge-Kutta stage under way, or else the level's `time`
    step_start,  ///< the level's `old_time`
    step_end,    ///< the level's `time`, during a stage too
};

}  // namespace ashlar::detail::inline mesh
