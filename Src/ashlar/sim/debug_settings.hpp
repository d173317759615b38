#pragma once

#include "ashlar/device/diagnostics/floating_point_traps.hpp"
#include "ashlar/device/runtime.hpp"

namespace ashlar {

class Inputs;

/// Ways to find a fault, at a cost in speed. Each member is the inputs key `debug.<member>`.
struct DebugSettings {
    /// Whether to stop at an invalid operation, overflow or division by zero; on a GPU, at a kernel that leaves a NaN.
    bool trap_fpe = false;
    bool wait = false;   ///< for the GPU after each kernel, so that a fault names it
    double timeout = 0;  ///< in seconds, for `Communicator::set_timeout`; 0: none

    /// Reads those keys. Throws, naming the key, for a value that makes no sense.
    static DebugSettings from_inputs(Inputs& inputs);
    /// What the user should know about these settings in this build, if anything.
    [[nodiscard]] std::string caveat() const;
};

/// Applies the settings while it lives. Making and destroying it are collective.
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
    detail::Shared<detail::FloatingPointTraps> traps_;
};

}  // namespace ashlar
