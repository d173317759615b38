#pragma once

// Calls a program's hooks, which may call anything in turn.

#include "handles.hpp"

namespace ashlar::c {

/// Calls the hook for these levels of `owner`, lending it a field or a stage if there is one. Returns its result.
double call_hook(ashlar_hook hook, ashlar_handle owner, std::span<const Level> levels, std::optional<Object> lent = {});
void call_regrid_hook(ashlar_hook hook, int first_level);
Hierarchy::Initialiser level_hook(ashlar_hook hook, ashlar_handle owner);
Hierarchy::Entrance entrance_hook(ashlar_hook hook, ashlar_handle owner);
Hierarchy::Tagger tag_hook(ashlar_hook hook, ashlar_handle owner);

/// For a hook that may reject the step. No exception can pass through the program's frames, so StepRejected is thrown
/// once the hook has returned.
void call_stepping_hook(ashlar_hook hook, ashlar_handle owner, std::span<const Level> levels);
/// Whether the stepping hook that is running has rejected its step.
bool is_step_rejected();

/// Refuses what would free the fields that a stage on this hierarchy has lent, and returns it otherwise.
Hierarchy outside_stages(const Hierarchy& hierarchy);

}  // namespace ashlar::c
