#include "ashlar/base/box.hpp"

#include <fmt/core.h>

namespace ashlar {

std::string to_string(Index index) { return fmt::format("({}, {}, {})", index.x, index.y, index.z); }

std::string to_string(const Box& box) { return to_string(box.lo) + " to " + to_string(box.hi); }

}  // namespace ashlar
