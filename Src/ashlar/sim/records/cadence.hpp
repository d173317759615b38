#pragma once

#include "ashlar/amr/level.hpp"

namespace ashlar::detail::inline sim {

/// When one kind of output is due: every so many steps, at intervals of time, or both. Zero turns either off.
struct Cadence {
    std::int64_t every = 0;
    double interval = 0;
    double start_time = 0;
    bool is_exact = false;  ///< whether steps land on the multiples of the interval

    [[nodiscard]] bool is_due(const Level& coarsest, bool is_last) const;
    /// The first time after `time` on which a step must land; infinity unless it is exact.
    [[nodiscard]] double next_landing(double time) const;
    /// How far a time may fall short of a multiple by rounding alone.
    [[nodiscard]] double rounding_at(double time) const;

private:
    [[nodiscard]] double multiple(double number) const { return start_time + number * interval; }
    /// The number of the last multiple that `time` has reached.
    [[nodiscard]] double intervals_reached(double time) const;
};

}  // namespace ashlar::detail::inline sim
