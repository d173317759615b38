#pragma once

#include <cstdint>
#include <limits>

namespace ashlar {

class Inputs;

/// How a run moves through time. Each member is the inputs key `time.<member>`, the last three `amr.<member>`.
struct TimeSettings {
    static constexpr std::int64_t no_step_limit = -1;  ///< as `max_steps`

    double start = 0;
    double stop = 1;
    std::int64_t max_steps = no_step_limit;  ///< of level 0
    double wall_limit = 0;                   ///< in seconds; 0: none
    double cfl = 0.9;                        ///< the fraction of the stable step that is taken; at most 1
    int max_retries = 0;                     ///< of a rejected step
    bool subcycle = true;                    ///< whether finer levels take more and shorter steps
    int regrid_every = 2;                    ///< steps of a level between regrids of the finer ones; 0: never
    bool balance_by_time = false;            ///< whether the load balance follows measured time

    /// Reads those keys. Throws, naming the key, for a value that makes no sense.
    static TimeSettings from_inputs(Inputs& inputs, const TimeSettings& defaults);
};

}  // namespace ashlar
