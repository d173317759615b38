#pragma once

#include "ashlar/device/runtime.hpp"

namespace ashlar {

/// While it lives, a fatal signal first names the runtime's kernels that may have caused it, and then takes its usual
/// course. That covers floating-point traps, bad addresses on the CPU, and faults on an AMD GPU, whose runtime aborts
/// the process. `ashlar::run` makes one. Signals belong to the process, so only the first of several has any effect.
class CrashReporter {
public:
    explicit CrashReporter(Runtime runtime);
    CrashReporter(const CrashReporter&) = delete;
    CrashReporter& operator=(const CrashReporter&) = delete;
    ~CrashReporter();

private:
    Runtime runtime_;
    bool installed_;
};

}  // namespace ashlar
