#pragma once

#include "ashlar/base/index.hpp"
#include "ashlar/geometry/point.hpp"

namespace ashlar {

/// The piece of a body's wall in one cell.
struct BodyWall {
    Index cell;
    Point position;  ///< of its centroid
    Point normal;    ///< of unit length, and out of the fluid; zero if its parts face each other and cancel
    int body;        ///< the body's number
};

}  // namespace ashlar
