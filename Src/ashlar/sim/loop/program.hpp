#pragma once

// How a program fails, whatever its language.

#include "ashlar/comm/communicator.hpp"

namespace ashlar::detail::inline sim {

/// Prints the message, once if all ranks have it. Returns only if all have failed; otherwise it ends them.
void report_failure(const Communicator& ranks, const std::string& program, const std::string& message);

}  // namespace ashlar::detail::inline sim
