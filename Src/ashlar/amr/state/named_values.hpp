#pragma once

// Checks that a hierarchy's declared values are the same on all ranks. A checkpoint keeps only those of rank 0.

#include "ashlar/amr/hierarchy.hpp"

namespace ashlar::detail::inline amr {

/// Of their names and bits.
std::uint64_t hash_of(const std::map<std::string, NamedValue>& values);

/// Throws, naming the first that differs between ranks. Collective.
void require_same_on_all_ranks(const Communicator& ranks, const std::map<std::string, NamedValue>& values);

}  // namespace ashlar::detail::inline amr
