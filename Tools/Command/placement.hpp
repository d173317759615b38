#pragma once

#include <string>
#include <vector>

#include "ashlar/device/runtime.hpp"

namespace ashlar::command {

/// Where a rank runs.
struct Placement {
    std::string node;
    std::vector<int> cores;  ///< that it may use, ascending
    int threads = 1;
    std::string gpu{};  ///< its bus address; empty in a CPU build
    int gpus_on_node = 0;
    std::string description{};
};

/// Of all ranks, on the root. Collective.
std::vector<Placement> gather_placements(const Runtime& runtime);

/// What wastes the machine, given each rank's placement.
std::vector<std::string> placement_warnings(const std::vector<Placement>& placements);

/// "0-3,8"
std::string ranges_text(const std::vector<int>& ascending);

}  // namespace ashlar::command
