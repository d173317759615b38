#pragma once

#include "ashlar/linear/krylov/approximate_inverse.hpp"
#include "ashlar/multigrid/own/own_system.hpp"

namespace ashlar::detail::inline multigrid {

/// A program's Preconditioner, set up for the equations of `unknown`. All must outlive it. Collective.
std::unique_ptr<ApproximateInverse> set_up(const Preconditioner& given, const OwnSystem& equations,
                                           const UnknownSpec& unknown);

}  // namespace ashlar::detail::inline multigrid
