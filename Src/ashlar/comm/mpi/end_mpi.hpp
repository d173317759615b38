#pragma once

namespace ashlar::detail::inline comm {

/// Ends the caller's MPI, for a program that Ashlar is about to end well on its behalf. All ranks of the job call it.
void end_mpi();

}  // namespace ashlar::detail::inline comm
