#pragma once

// The library counts components and axes from 0. Its messages count them as the program's language does.

#include <atomic>
#include <cstdint>

namespace ashlar::detail::inline base {

/// What messages count from. It is the process's, since a message can come from any object and any thread.
std::atomic<int>& first_number();

/// A component or an axis, as a message shows it.
inline std::int64_t numbered(std::int64_t from_zero) { return from_zero + first_number(); }

}  // namespace ashlar::detail::inline base
