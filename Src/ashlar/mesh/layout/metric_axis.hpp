#pragma once

#include <cstdint>

#include "ashlar/base/portable.hpp"

namespace ashlar::detail::inline mesh {

/// What a Metric looks up along one axis, for each index.
struct MetricAxis {
    enum Column : std::uint8_t {
        node,
        centre,
        width,
        inverse_width,
        inverse_distance,  ///< from the centre before
        volume,            ///< this axis's factor of a cell's
        inverse_volume,
        face,        ///< its factor of the area of the low face across it
        share_of_y,  ///< its factor of the area of a face across y, over `volume`
        share_of_z,
        per_y,  ///< its factor of the change of y along a unit of length, at the centre
        per_z,
        sine,  ///< of the centre
        cosine,
        column_count
    };
    /// The indices that it has on each side of the domain.
    static constexpr int margin = 96;

    const double* values = nullptr;
    int first = 0;
    int length = 0;

    ASHLAR_INLINE double operator()(Column column, int index) const {
        return values[column * length + (index - first)];
    }
};

}  // namespace ashlar::detail::inline mesh
