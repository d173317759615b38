#pragma once

#include <array>

#include "ashlar/io/picture/slice.hpp"

namespace ashlar::detail::inline io {

/// The cell that holds a `position` within the domain.
int cell_at(const Geometry& geometry, int axis, double position);

/// Which cell of one level lies under the centre of each pixel. Pixels are points (column, row, 0).
class PixelMap {
public:
    /// Both must outlive it.
    PixelMap(const Slice& slice, const Geometry& geometry);

    /// The part of `box` in the plane. Empty if it misses the plane, and perhaps if no pixel shows it.
    [[nodiscard]] Box shown(const Box& box) const;

    /// Calls `visit(pixel, cell)` for the pixels that show a cell of `box`.
    template <class Visit>
    void for_each_pixel(const Box& box, const Visit& visit) const {
        for_each_point(pixels_around(box), [&](Index pixel) {
            if (const std::optional<Index> cell = cell_under(pixel); cell && box.contains(*cell)) visit(pixel, *cell);
        });
    }

private:
    [[nodiscard]] std::optional<Index> cell_under(Index pixel) const;
    [[nodiscard]] Box pixels_around(const Box& box) const;

    const Slice& slice_;
    const Geometry& geometry_;
    int layer_;                                // the index along the normal
    std::array<std::vector<int>, 2> cells_{};  // of a straight plane: by column, and by row
};

}  // namespace ashlar::detail::inline io
