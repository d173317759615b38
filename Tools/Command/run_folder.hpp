#pragma once

// The plots and checkpoints in the folder that a run wrote to.

#include <cstdint>
#include <map>
#include <string>

namespace ashlar::command {

/// Paths by step.
using Steps = std::map<std::int64_t, std::string>;

struct RunFolder {
    Steps plots;  ///< Ashlar's, and AMReX's whose names end in `plt` and the step
    Steps twins;  ///< HDF5 plots beside a plotfile of the same name
    Steps checkpoints;

    /// Whether `path` is a folder, and not itself a plot or a checkpoint, even a damaged one.
    static bool is_at(const std::string& path);
    /// Throws if it has neither plots nor checkpoints, or plots of one step with different names.
    explicit RunFolder(const std::string& path);

    /// The plots, or if there are none the checkpoints.
    [[nodiscard]] const Steps& frames() const { return plots.empty() ? checkpoints : plots; }
    /// The checkpoints, plots and twins together, in order of step.
    [[nodiscard]] std::multimap<std::int64_t, std::string> all() const;
};

/// `path` itself, or the last frame of the run whose folder it is.
std::string last_frame(const std::string& path);

}  // namespace ashlar::command
