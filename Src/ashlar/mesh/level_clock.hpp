#pragma once

// A hierarchy keeps each level's times with its layout, so that every field on it knows them, temporaries included.

#include <optional>

#include "ashlar/mesh/layout.hpp"

namespace ashlar::detail {

struct LevelClock {
    double old_time = 0;
    double time = 0;
    std::optional<double> stage_time{};  ///< while a Runge-Kutta stage is under way
};

/// It stays at zero unless the layout is a level's.
inline LevelClock& clock_of(const Layout& layout) {
    return const_cast<LevelClock&>(layout.cached<LevelClock>({"clock"}, [] { return std::make_shared<LevelClock>(); }));
}

}  // namespace ashlar::detail
