#pragma once

#include "ashlar/amr/hierarchy.hpp"

// What a checkpoint keeps of a body: some weighted integrals over it, and then the ratios of the levels that resolve
// it. The integrals tell one body from another, and differ only by rounding between machines.

namespace ashlar::detail::inline bodies {

/// Its name among a checkpoint's values.
inline constexpr const char* fingerprint_name = "body.fingerprint";

/// Of a hierarchy that is built, and has a body. Collective.
std::vector<double> fingerprint_of(const Hierarchy& hierarchy);

/// Throws unless `stored`, which is null for no body, is of the body that the hierarchy has. Collective.
void require_same_body(const Hierarchy& hierarchy, const std::vector<double>* stored);

}  // namespace ashlar::detail::inline bodies
