#include "ashlar/device/launch/team_size.hpp"

#include <algorithm>

namespace ashlar::detail::inline device {

namespace {

using namespace std::chrono_literals;

// Waking a thread takes well under this, unless it has to wait for a core.
constexpr auto least_delay = 500us;
// The team shrinks when several delays have taken a third of the time. A single one is a debugger or a suspended job.
constexpr int least_delays = 3;
constexpr auto least_lost = 5ms;
// The whole team is tried again after a pause that makes the cost of trying small.
constexpr int pause_per_loss = 30;
constexpr TeamSize::Clock::duration longest_pause = 5s;

}  // namespace

int TeamSize::at(Clock::time_point now, int wanted) {
    if (now >= limited_until_) limit_ = 0;
    return limit_ > 0 ? std::min(wanted, limit_) : wanted;
}

void TeamSize::note(Clock::time_point now, int size, Clock::duration delay) {
    if (delay < least_delay) return;
    if (now - counted_since_ > 3 * (lost_ + delay)) {
        counted_since_ = now - delay;
        lost_ = {};
        delays_ = 0;
    }
    lost_ += delay;
    if (++delays_ < least_delays || lost_ < least_lost) return;
    limit_ = std::max(1, size / 2);
    limited_until_ = now + std::min(pause_per_loss * lost_, longest_pause);
    counted_since_ = {};
}

}  // namespace ashlar::detail::inline device
