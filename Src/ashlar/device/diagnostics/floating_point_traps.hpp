#pragma once

namespace ashlar::detail::inline device {

/// While it lives, an invalid operation, a division by zero or an overflow raises SIGFPE, in this thread and in the
/// CPU kernels that it launches. GPUs do not trap.
class FloatingPointTraps {
public:
    FloatingPointTraps();
    FloatingPointTraps(const FloatingPointTraps&) = delete;
    FloatingPointTraps& operator=(const FloatingPointTraps&) = delete;
    ~FloatingPointTraps();

private:
    int before_;
};

}  // namespace ashlar::detail::inline device
