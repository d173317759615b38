#pragma once

#include "ashlar/mesh/on_host.hpp"
#include "offload/launcher.hpp"

namespace ashlar::c {

/// One launch over the faces of all axes of a level. The kernel gets the `arguments`, and then the `fluxes` of its
/// piece's axis.
void launch_over_faces(const char* label, const ashlar_kernel& kernel, std::span<const detail::HostArgument> arguments,
                       std::span<Field<double>> fluxes);

}  // namespace ashlar::c
