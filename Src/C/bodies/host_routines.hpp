#pragma once

// A program's routines on the host, where C++ has kernels. Only what lies on or near a wall is copied for them.

#include "ashlar/bodies/body.hpp"
#include "convert.hpp"

namespace ashlar::c {

Body body_of_routine(ashlar_body_routine routine, void* context);

/// Sets the cut cells of `fluxes`. `fields` have their values on the wall there.
void store_wall_fluxes(const ashlar_cut_scheme& scheme, std::span<const Field<double>* const> fields,
                       Field<double>& fluxes);

}  // namespace ashlar::c
