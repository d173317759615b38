#pragma once

namespace ashlar::command {

/// Returns the exit status: not zero if the self-test fails or cannot start.
int doctor(const char* program);

}  // namespace ashlar::command
