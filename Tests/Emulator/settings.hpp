#pragma once

#include <string>

namespace emulator {

/// What the words `key=value` in the environment variable ASHLAR_EMULATOR ask for. Docs/emulator.md describes them.
struct Settings {
    /// Ends the program with a message if a word makes no sense.
    Settings();

    std::string gpu;
    int gpus = 1;
    int compute_units = 4;
    int memory_mib = 3072;
    int most_blocks = 2147483647;
    int wavefront_width = 64;  ///< only what the GPU claims
    int rocm;                  ///< whose rules for the last error hold
    bool reverse = false;
    bool races = true;
    bool host_access = false;
    bool abort = true;
    std::string refuse;
    std::string launches;  ///< a path, which may hold blanks, and so comes from ASHLAR_EMULATOR_LAUNCHES
};

const Settings& settings();

}  // namespace emulator
