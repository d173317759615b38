#pragma once

#include <chrono>

namespace ashlar::detail::inline device {

/// How many threads to wake on a machine that other processes share. A kernel ends only when all its threads have had a
/// turn on a core, so where they queue for one, each small kernel takes a whole time slice. Fewer threads are then
/// faster.
class TeamSize {
public:
    using Clock = std::chrono::steady_clock;

    /// For a kernel that has work for `wanted`.
    [[nodiscard]] int at(Clock::time_point now, int wanted);
    /// A kernel has just taken a team of `size` this much longer than its slowest thread worked.
    void note(Clock::time_point now, int size, Clock::duration delay);

private:
    int limit_ = 0;  // none
    Clock::time_point limited_until_{};
    Clock::time_point counted_since_{};
    Clock::duration lost_{};
    int delays_ = 0;
};

}  // namespace ashlar::detail::inline device
