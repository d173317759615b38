#include "ashlar/sim/records/cadence.hpp"

#include <cmath>

namespace ashlar::detail::inline sim {

double Cadence::rounding_at(double time) const { return 1e-9 * interval + 1e-15 * std::abs(time); }

double Cadence::intervals_reached(double time) const {
    const double nearest = std::round((time - start_time) / interval);
    return multiple(nearest) <= time + (is_exact ? 0 : rounding_at(time)) ? nearest : nearest - 1;
}

double Cadence::next_landing(double time) const {
    return is_exact && interval > 0 ? multiple(intervals_reached(time) + 1) : HUGE_VAL;
}

bool Cadence::is_due(const Level& coarsest, bool is_last) const {
    if (every > 0 && (is_last || coarsest.steps % every == 0)) return true;
    return interval > 0 &&
           (is_last || coarsest.steps == 0 || intervals_reached(coarsest.time) > intervals_reached(coarsest.old_time));
}

}  // namespace ashlar::detail::inline sim
