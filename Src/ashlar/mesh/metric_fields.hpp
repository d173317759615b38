#pragma once

#include "ashlar/mesh/field.hpp"

namespace ashlar {

/// What `store_metric` can write. All but the last are members of `Metric`.
enum class MetricQuantity : std::uint8_t {
    position,            ///< a component for each axis, up to 3, at any points
    cartesian_position,  ///< likewise, on cells
    inverse_widths,      ///< likewise
    scale_factor,        ///< likewise, at any points
    volume,              ///< on cells
    area,                ///< on the faces across one axis
    inverse_distance,    ///< likewise
    pressure_source,     ///< on cells, for each axis: the `geometric_source` of a unit pressure
};

/// Sets a field and all its ghosts, for code that reads fields and cannot capture a `Metric`. Throws unless the field
/// has the centring and the components that the quantity has.
void store_metric(MetricQuantity quantity, Field<double>& field);

}  // namespace ashlar
