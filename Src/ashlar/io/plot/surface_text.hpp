#pragma once

#include "ashlar/amr/hierarchy.hpp"

namespace ashlar::detail::inline io {

/// On the root, the file of `write_surface`. Collective.
std::string surface_text(const Hierarchy& hierarchy);

}  // namespace ashlar::detail::inline io
