#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "ashlar/base/index.hpp"
#include "ashlar/device/memory/allocation.hpp"
#include "ashlar/mesh/layout/level_clock.hpp"

namespace ashlar::detail::inline mesh {

/// The values of a field and what is known of them, which it shares with its subfields.
struct FieldMemory {
    std::size_t bytes;
    std::vector<std::optional<Index>> fresh_ghosts;  ///< of each component; nothing for one that has no values
    std::uint64_t revision;
    Allocation allocation{};
    TimeLevel time_level = TimeLevel::present;
    bool is_poisoned = false;
    /// What FieldSnapshots hold while they still share the values, and whether they need the ghosts too.
    std::weak_ptr<Allocation> snapshot{};
    bool snapshot_has_ghosts = false;
    bool is_exposed = false;  ///< the program has pointers through which it may write at any time
};

}  // namespace ashlar::detail::inline mesh
