#pragma once

#include <cstddef>
#include <span>

namespace ashlar::detail::inline comm {

class Transport;

/// A rank's place in its job.
struct RankInfo {
    int rank = 0;
    int size = 1;
    int rank_on_node = 0;
    int ranks_on_node = 1;
};

/// Memory on its way to or from another rank: the host's, or a GPU's if MPI is GPU-aware.
struct Message {
    int rank = 0;
    std::span<std::byte> bytes;
};

}  // namespace ashlar::detail::inline comm
