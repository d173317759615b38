#pragma once

// Private to the library's .cpp files: public headers do not include fmt.

#include <string>

#include <fmt/core.h>

namespace ashlar::detail::inline base {

/// "3 4" for an Index or a Point in 2D.
template <class Vector>
std::string per_axis(const Vector& vector, int dimensions, const char* between = " ") {
    std::string text = fmt::format("{}", vector[0]);
    for (int axis = 1; axis < dimensions; ++axis) text += fmt::format("{}{}", between, vector[axis]);
    return text;
}

}  // namespace ashlar::detail::inline base
