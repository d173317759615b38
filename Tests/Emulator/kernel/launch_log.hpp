#pragma once

#include "kernel/launch.hpp"

namespace emulator {

/// If the settings name a file, appends the line "name threads lds_bytes" to it for each launch unlike all before it.
/// Tools/check_kernel_resources.py needs that, because only a launch knows how much LDS a tile takes.
void log_launch(const Launch& launch);

}  // namespace emulator
