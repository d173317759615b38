#pragma once

#include <vector>

#include "ashlar/base/expression/expression.hpp"
#include "ashlar/formula/program/instruction.hpp"

namespace ashlar::detail::inline formula {

/// Throws if it needs a deeper stack than there is, or is a constant that is not finite.
std::vector<Instruction> compile(const Expression& expression);

}  // namespace ashlar::detail::inline formula
