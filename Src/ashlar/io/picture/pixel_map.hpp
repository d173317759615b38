#pragma once

#include "ashlar/io/picture/slice.hpp"

namespace ashlar::detail::inline io {

/// The cell that holds a `position` within the domain.
int cell_at(const Geometry& geometry, int axis, double position);

/// Which cell of one level lies under the centre of each pixel. Pixels are points (column, row, 0).
class PixelMap {
public:
    PixelMap(const Slice& slice, const Geometry& geometry);

    [[nodiscard]] Index cell(Index pixel) const;
    /// Empty if the plane misses the box.
    [[nodiscard]] Box pixels(const Box& box) const;

private:
    std::array<int, 3> axes_;
    std::array<std::vector<int>, 3> cells_;
};

}  // namespace ashlar::detail::inline io
