#include "ashlar/sim/loop/program.hpp"

#include <cstdio>
#include <cstdlib>

#include <fmt/core.h>

namespace ashlar::detail::inline sim {

// Ranks that fail together do so within moments of each other.
constexpr double seconds_to_wait_for_other_failures = 5;

void report_failure(const Communicator& ranks, const std::string& program, const std::string& message) {
    std::fflush(stdout);
    const bool all_failed = ranks.all_fail_within(seconds_to_wait_for_other_failures);
    const bool said_by_root = all_failed && ranks.broadcast(message) == message;
    if (!said_by_root)
        fmt::print(stderr, "{}: error on rank {}: {}\n", program, ranks.rank(), message);
    else if (ranks.is_root())
        fmt::print(stderr, "{}: error: {}\n", program, message);
    if (!all_failed) ranks.abort(EXIT_FAILURE);
}

}  // namespace ashlar::detail::inline sim
