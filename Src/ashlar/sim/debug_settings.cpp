#include "ashlar/sim/debug_settings.hpp"

#include "ashlar/base/inputs.hpp"

namespace ashlar {

DebugSettings DebugSettings::from_inputs(Inputs& inputs) {
    return {.trap_fpe = inputs.get("debug.trap_fpe", false,
                                   "1: stop at the first invalid operation, overflow or division by zero; on a GPU, "
                                   "at the first kernel that leaves a NaN"),
            .wait = inputs.get("debug.wait", false, "1: wait for the GPU after each kernel, so that a fault names it"),
            .timeout = inputs.get_duration(
                "debug.timeout", 0.0,
                "seconds after which a waiting rank says on whom it waits, and ends the job; 0: never")};
}

std::string DebugSettings::caveat() const {
    if (!trap_fpe || traps_are_exact) return "";
    return "this compiler may compute a division ahead of the test that guards it, so a trap may be spurious; "
           "configure with -DASHLAR_TRAP_SAFE=ON to rule that out";
}

DebugScope::DebugScope(Runtime runtime, const DebugSettings& settings)
    : runtime_(std::move(runtime)), before_(runtime_.device().checks()), timeout_before_(runtime_.ranks().timeout()) {
    if (settings.timeout > 0) runtime_.ranks().set_timeout(settings.timeout);
    if (settings.trap_fpe) traps_ = std::make_shared<detail::FloatingPointTraps>();
    runtime_.device().checks() = {.wait_after_launch = before_.wait_after_launch || settings.wait,
                                  .for_nan = before_.for_nan || (gpu_build && settings.trap_fpe)};
}

DebugScope::~DebugScope() {
    runtime_.device().checks() = before_;
    runtime_.ranks().set_timeout(timeout_before_);
}

}  // namespace ashlar
