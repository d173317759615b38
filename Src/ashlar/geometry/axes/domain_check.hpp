#pragma once

// From a DomainSpec as it was given to one that makes a Geometry, or to what is wrong with it.

#include <optional>
#include <string>

#include "ashlar/geometry/geometry.hpp"

namespace ashlar::detail::inline geometry {

struct DomainFlaw {
    const char* member;
    std::string problem;
};

/// Gives every list an entry for each axis, makes angles that were typed to a few digits exact, and turns gradings and
/// maps into nodes.
std::optional<DomainFlaw> normalise(DomainSpec& spec);

/// Where an axis ends unless it is told otherwise.
double default_hi(Coordinates coordinates, int axis);

}  // namespace ashlar::detail::inline geometry
