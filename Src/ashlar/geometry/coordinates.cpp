#include "ashlar/geometry/coordinates.hpp"

namespace ashlar {

const char* name_of(Coordinates coordinates) {
    constexpr const char* names[] = {"cartesian", "cylindrical", "spherical"};
    return names[int(coordinates)];
}

const char* name_of_axis(Coordinates coordinates, int axis) {
    constexpr const char* names[3][3] = {{"x", "y", "z"}, {"r", "z", "phi"}, {"r", "theta", "phi"}};
    return names[int(coordinates)][axis];
}

}  // namespace ashlar
