#pragma once

#include <cstdint>
#include <string>

#include "ashlar/io/checkpoint.hpp"

namespace ashlar {

class Inputs;

/// When a run saves its state. Each member is the inputs key `checkpoint.<member>`, but `restart` has no prefix.
struct CheckpointSettings {
    static constexpr const char* latest = "latest";  ///< as `restart`: the latest in the output folder, if any

    std::int64_t every = 0;                 ///< steps between checkpoints; 0: none
    int keep = 0;                           ///< how many of the latest; 0: all
    int files = CheckpointOptions{}.files;  ///< the most data files in each
    std::string restart{};                  ///< a path, `latest`, or empty to start afresh
    double wall_interval = 0;               ///< seconds of wall-clock time between checkpoints; 0: none

    /// Reads those keys. Throws, naming the key, for a value that makes no sense.
    static CheckpointSettings from_inputs(Inputs& inputs, const CheckpointSettings& defaults);
};

}  // namespace ashlar
