#pragma once

#include <optional>

#include "ashlar/base/inputs/syntax.hpp"

namespace ashlar::detail::inline base {

/// If the setting is one of AMReX's: what to write in its place, with its own values where they carry over.
std::optional<std::string> counterpart_of_amrex_key(const Setting& setting);

}  // namespace ashlar::detail::inline base
