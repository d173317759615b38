#pragma once

// The library cannot see when a program's own kernel has used the arrays that `ashlar_device_arrays` lent it. So the
// probe for reads of stale ghosts stays in place until the program next calls the library, or returns from its hook.

#include <optional>

#include "ashlar/mesh/kernel/stale_ghosts.hpp"

namespace ashlar::c {

struct PendingProbe {
    std::vector<std::shared_ptr<void>> fields;  ///< first, so that they outlive the probe
    detail::StaleGhostProbe probe;
};

inline std::optional<PendingProbe>& probe_of_lent_arrays() {
    thread_local std::optional<PendingProbe> probe;
    return probe;
}

/// Throws if the program's kernel has read stale ghosts.
inline void finish_probe_of_lent_arrays() {
    std::optional<PendingProbe>& pending = probe_of_lent_arrays();
    if (!pending) return;
    PendingProbe due = std::move(*pending);
    pending.reset();
    due.probe.finish();
}

}  // namespace ashlar::c
