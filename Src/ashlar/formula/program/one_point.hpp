#pragma once

#include "ashlar/formula/program/instruction.hpp"

namespace ashlar::detail::inline formula {

/// Runs a compiled formula for one point, on the host. It is not inline, so a CPU's kernel that calls it compiles as
/// fast as any.
double interpret(const Program& program, const double* variables);

}  // namespace ashlar::detail::inline formula
