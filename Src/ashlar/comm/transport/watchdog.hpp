#pragma once

// How a wait that lasts too long comes to name its cause.

#include "ashlar/comm/transport/transport.hpp"

namespace ashlar::detail::inline comm {

/// The calls that all ranks make together.
enum class Collective : std::uint8_t {
    barrier,
    sum,
    extreme,
    running_sum,
    broadcast,
    gather,
    gather_on_root,
    delivery,
    vote
};

/// Returns once all ranks have come to `call`, which then cannot hang. If some do not within `timeout` seconds, or
/// come to another call, it names them and ends the job.
void await_all_ranks(Transport& transport, Collective call, double timeout);

/// Prints `message` and ends the job. Nothing is thrown, because MPI still holds the buffers of the messages under way.
[[noreturn]] void end_job(Transport& transport, const std::string& message);

/// Says that this rank has waited `seconds` for the `late` ranks in `what`, and ends the job.
[[noreturn]] void give_up(Transport& transport, const std::string& what, const std::vector<int>& late, double seconds);

}  // namespace ashlar::detail::inline comm
