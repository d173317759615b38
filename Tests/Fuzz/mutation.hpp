#pragma once

#include <string>

#include "support/dice.hpp"

namespace ashlar::test {

/// `bytes` with one number, line or byte changed.
std::string mutated(std::string bytes, Dice& dice);

}  // namespace ashlar::test
