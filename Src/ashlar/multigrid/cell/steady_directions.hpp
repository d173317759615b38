#pragma once

#include "ashlar/mesh/field.hpp"

namespace ashlar::detail::inline multigrid {

/// Directions for a vector that do not turn with theta, or with phi, or with either.
///
/// The local components of a velocity are tightly coupled near the axis and the origin, where a flow straight across
/// costs nothing though each of them varies fast. Components along steady directions are coupled no more than on a flat
/// mesh, so a cycle takes those.
struct SteadyDirections {
    bool undoes_theta = false;  ///< outwards from the axis, along it, and round it, as on a cylinder
    bool undoes_phi = false;    ///< x for the first of those, and y for the last

    explicit operator bool() const { return undoes_theta || undoes_phi; }

    /// From local components to these, or back.
    void turn(Field<float>& vector, bool back) const;
};

}  // namespace ashlar::detail::inline multigrid
