#pragma once

#include <vector>

#include "ashlar/geometry/axes/vectors.hpp"

namespace ashlar::detail::inline bodies {

/// In single precision, as STL has it.
struct Vertex {
    float x, y, z;

    ASHLAR_INLINE Point point() const { return {x, y, z}; }
    friend bool operator==(const Vertex&, const Vertex&) = default;
};

struct Triangle {
    Vertex corners[3];
};

}  // namespace ashlar::detail::inline bodies
