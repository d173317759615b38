#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "ashlar/particles/tally.hpp"

namespace ashlar {

/// What a run came to: the contents of `summary.json`.
struct Summary {
    bool finished = false;   ///< at `time.stop` or `time.max_steps`, not by a signal or `time.wall_limit`
    std::int64_t steps = 0;  ///< of level 0
    double time = 0;
    double seconds = 0;                      ///< of the time loop, since the latest restart
    std::int64_t cell_updates = 0;           ///< as in Counters
    std::vector<std::int64_t> cells;         ///< per level
    std::vector<double> imbalance;           ///< per level: the cells of the rank with the most, over the mean
    std::int64_t clipped_tiles = 0;          ///< as in Counters
    std::uint64_t digest = 0;                ///< of all fields and particles
    std::map<std::string, Tally> particles;  ///< by species
    std::map<std::string, double> figures;   ///< the program's own

    /// Throws if `name` is that of a standard entry, or holds anything but letters, digits and underscores.
    void add_figure(const std::string& name, double value);
    /// A figure that is not finite is `null`.
    [[nodiscard]] std::string to_json() const;
};

}  // namespace ashlar
