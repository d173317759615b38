#pragma once

namespace ashlar::detail::inline base {

/// The version, backend, compiler, packages and flags of this copy of Ashlar, a line for each.
const char* build_summary();

}  // namespace ashlar::detail::inline base
