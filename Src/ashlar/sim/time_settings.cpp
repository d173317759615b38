#include "ashlar/sim/time_settings.hpp"

#include <cmath>

#include <fmt/core.h>

#include "ashlar/base/inputs.hpp"

namespace ashlar {

TimeSettings TimeSettings::from_inputs(Inputs& inputs, const TimeSettings& defaults) {
    TimeSettings settings;
    settings.regrid_every = inputs.get("amr.regrid_every", defaults.regrid_every,
                                       "steps of a level between regrids of the finer ones; 0: never", at_least(0));
    settings.subcycle = inputs.get("amr.subcycle", defaults.subcycle, "1: finer levels take more and shorter steps");
    settings.balance_by_time = inputs.get("amr.balance_by_time", defaults.balance_by_time,
                                          "1: the load balance follows the time that each rank takes");
    settings.start = inputs.get("time.start", defaults.start, "time of the initial state");
    settings.stop = inputs.get("time.stop", defaults.stop, "time at which the run ends");
    settings.max_steps =
        inputs.get("time.max_steps", defaults.max_steps, "steps after which it ends, if sooner", at_least(0));
    settings.wall_limit =
        inputs.get_duration("time.wall_limit", defaults.wall_limit,
                            "seconds or h:mm:ss after which it writes a checkpoint and stops; 0: none");
    settings.cfl = inputs.get("time.cfl", defaults.cfl, "fraction of the stable time step that is taken", above(0));
    settings.max_retries =
        inputs.get("time.max_retries", defaults.max_retries,
                   "how often a step that the program rejects is redone at half the length", between(0, 50));
    // A program's own default is not held to the key's range, so both are checked here.
    if (!(std::isless(0.0, settings.cfl) && settings.cfl <= 1))
        inputs.refuse("time.cfl",
                      fmt::format("{} is not a fraction of the stable step; give more than 0 and at most 1, "
                                  "and if longer steps are stable, have stable_step return those",
                                  settings.cfl));
    if (settings.stop < settings.start)
        inputs.refuse("time.stop",
                      fmt::format("{} is before time.start, {}; give a later time", settings.stop, settings.start));
    return settings;
}

}  // namespace ashlar
