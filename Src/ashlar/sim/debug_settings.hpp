#pragma once

#include <optional>

#include "ashlar/device/floating_point_traps.hpp"
#include "ashlar/device/runtime.hpp"

namespace ashlar {

class Inputs;

/// Each member is the inputs key `debug.<member>`.
struct DebugSettings {
    bool trap_fpe = false;
    bool wait = false;
    double timeout = 0;  ///< in seconds; 0: none

    static DebugSettings from_inputs(Inputs& inputs);
    /// What the user should know about these settings in this build, if anything.
    [[nodiscard]] std::string caveat() const;
};

/// Applies the settings while it lives. All ranks make one together.
class DebugScope {
public:
    DebugScope(Runtime runtime, const DebugSettings& settings);
    DebugScope(const DebugScope&) = delete;
    DebugScope& operator=(const DebugScope&) = delete;
    ~DebugScope();

private:
    Runtime runtime_;
    detail::DeviceChecks before_;
    double timeout_before_;
    std::optional<detail::FloatingPointTraps> traps_;
};

}  // namespace ashlar
